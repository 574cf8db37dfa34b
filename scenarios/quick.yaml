# yaml-language-server: $schema=schema.json
name: quick
description: How the commit period and the limit on uncommitted offsets slow a pipeline, in about a minute.

input:
  herd: { cows: 4, seconds: 250, seed: 1 } # or recording: cows/*.csv
load: replay # or backlog, or { rate: 50000, duration: 20s }
repeats: 5
warmUps: 2 # leave this out for figures that you will quote

processor: adapter
sink: cassandra

sweep: # any setting can be an axis
  commitPeriod: [100ms, 250ms, 500ms]
  maxUncommitted: [100kB, 80MB]
