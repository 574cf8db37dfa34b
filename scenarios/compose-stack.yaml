# yaml-language-server: $schema=schema.json
name: compose-stack
description: The three stores of docker/compose.yaml, attached to as if they were your own clusters.

# The stack is on this machine's loopback, which a container cannot reach. The adapter needs no JDK.
runtime: process
attach:
  kafka: 127.0.0.1:9092
  cassandra: 127.0.0.1:9042
  hbase: 127.0.0.1:2181
  druid: { address: 127.0.0.1:8082, overlord: 127.0.0.1:8081 }

input:
  herd: { cows: 10, seconds: 200, seed: 1 }
repeats: 5

processor: adapter
sweep:
  sink: [cassandra, hbase, druid]
