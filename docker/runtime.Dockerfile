# The one image of `runtime: docker`: JDK 25, Maven and Node. kappabench, jars and data are mounted into it.
ARG BASE_IMAGE=maven:3.10-eclipse-temurin-25
ARG NODE_IMAGE=node:26-bookworm-slim

FROM ${NODE_IMAGE} AS node

FROM ${BASE_IMAGE}
COPY --from=node /usr/local/bin/node /usr/local/bin/node
# For users' programs. It is empty when the base is the user's own.
ARG PACKAGES=python3
# Node needs libatomic, which a base without Node may lack.
RUN node --version || PACKAGES="$PACKAGES libatomic1"; \
  [ -z "$PACKAGES" ] || { apt-get update && apt-get install -y --no-install-recommends $PACKAGES && rm -rf /var/lib/apt/lists; }
