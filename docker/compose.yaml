# A stack to attach to: Kafka, Cassandra, HBase and Druid, with no passwords, on 127.0.0.1 only.
#
#   docker compose -f docker/compose.yaml up --wait
#   kappabench run compose-stack
#   docker compose -f docker/compose.yaml down
#
# The servers have the versions and settings that kappabench gives its own. Each starts empty.
name: kappabench-stack

x-server: &server
  build:
    context: .
    dockerfile: runtime.Dockerfile
    args:
      BASE_IMAGE: ${KAPPABENCH_BASE_IMAGE:-maven:3.10-eclipse-temurin-25}
      NODE_IMAGE: ${KAPPABENCH_NODE_IMAGE:-${KAPPABENCH_BASE_IMAGE:-node:26-bookworm-slim}}
      PACKAGES: ""
  # A download that was cut off leaves its lock, and only this container uses the volume.
  entrypoint: [sh, -c, 'rm -f /cache/jars/lock; exec node /kappabench/dist/services/stack-main.js "$$@"', sh]
  environment:
    KAPPABENCH_CACHE: /cache
    KAPPABENCH_JIT: ${KAPPABENCH_JIT:-full}
  tmpfs: [/run]
  stop_signal: SIGKILL
  healthcheck:
    test: [CMD-SHELL, test -e /run/ready]
    interval: 2s
    start_period: 30m # The first start fetches the jars.

x-package: &package { type: bind, source: .., target: /kappabench, read_only: true }
# Where kappabench is installed as a dependency, its own lie beside it: set KAPPABENCH_MODULES=../..
x-modules:
  &modules { type: bind, source: "${KAPPABENCH_MODULES:-../node_modules}", target: /node_modules, read_only: true }

services:
  # Servers advertise 127.0.0.1. So Druid shares Kafka's network, and finds it where the host does.
  kafka:
    <<: *server
    command: [kafka, "9092", "9093"]
    volumes: [*package, *modules, kafka-jars:/cache/jars]
    ports:
      - 127.0.0.1:9092:9092
      - 127.0.0.1:8081:8081 # Druid's overlord
      - 127.0.0.1:8082:8082 # Druid's broker

  druid:
    <<: *server
    command: [druid, "8082", "8081", "8091", "2181", "1527"]
    volumes: [*package, *modules, druid-jars:/cache/jars]
    network_mode: service:kafka

  cassandra:
    <<: *server
    command: [cassandra, "9042", "7000"]
    volumes: [*package, *modules, cassandra-jars:/cache/jars]
    ports:
      - 127.0.0.1:9042:9042

  hbase:
    <<: *server
    command: [hbase, "2181", "16000", "16020"]
    volumes: [*package, *modules, hbase-jars:/cache/jars]
    ports:
      - 127.0.0.1:2181:2181 # ZooKeeper
      - 127.0.0.1:16000:16000 # The master
      - 127.0.0.1:16020:16020 # The region server

volumes:
  kafka-jars:
  druid-jars:
  cassandra-jars:
  hbase-jars:
