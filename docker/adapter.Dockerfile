# The one-file adapter. Build on it to add your program; see docs/flows.md.
#   npm run bundle && docker build -f docker/adapter.Dockerfile -t kappabench-adapter dist
# Any base with Node 20.20 or newer, sh and mkfifo will do.
ARG BASE_IMAGE=node:22-slim
FROM ${BASE_IMAGE}
COPY kappabench-adapter.mjs /opt/kappabench/
USER 65534:65534
WORKDIR /work
ENTRYPOINT ["node", "/opt/kappabench/kappabench-adapter.mjs"]
CMD ["adapter.yaml"]
