# The one image of `runtime: docker`: JDK 17, Maven and Node. kappabench, jars and data are mounted into it.
ARG BASE_IMAGE=maven:3.9-eclipse-temurin-17
ARG NODE_IMAGE=node:20-bookworm-slim

FROM ${NODE_IMAGE} AS node

FROM ${BASE_IMAGE}
COPY --from=node /usr/local/bin/node /usr/local/bin/node
# For users' programs. It is empty when the base is the user's own.
ARG PACKAGES=python3
RUN [ -z "$PACKAGES" ] || { apt-get update && apt-get install -y --no-install-recommends $PACKAGES && rm -rf /var/lib/apt/lists; }
