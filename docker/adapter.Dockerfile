# The one-file adapter. Build on it to add your program; see docs/flows.md.
#   docker build -f docker/adapter.Dockerfile -t kappabench-adapter dist
# Any base with Node 26 or newer, sh and mkfifo will do.
ARG BASE_IMAGE=node:26-slim
FROM ${BASE_IMAGE}
COPY kappabench-adapter.mjs /opt/kappabench/
USER 65534:65534
WORKDIR /work
# The shell stays as process 1 and passes signals on, since Node would not reap the orphans that programs leave.
ENTRYPOINT ["/bin/sh", "-c", "node /opt/kappabench/kappabench-adapter.mjs \"$@\" & \
  trap 'kill $!' INT TERM HUP; \
  while wait $!; code=$?; kill -0 $! 2>/dev/null; do :; done; exit $code", "kappabench-adapter"]
CMD ["adapter.yaml"]
