# yaml-language-server: $schema=schema.json
name: monitoring
description: The monitor's sliding windows over host metrics and access logs. How soon is an event's row in each store?

input:
  events: { hosts: 20, seconds: 100, seed: 1 } # or events: monitor-archive
load: { rate: 2000, duration: 4s }
repeats: 5

sweep:
  sink: [hbase, cassandra]
