# yaml-language-server: $schema=schema.json
name: tuning
description: Commit period, real RAM and uncommitted offsets, crossed.

input:
  herd: { cows: 10, seconds: 200, seed: 1 }
repeats: 5

sweep:
  commitPeriod: [250ms, 500ms, 1s, 2s]
  maxUncommitted: [200kB, 800kB, 80MB]
  brokerMemory: [600MB, 2GB]
  processorMemory: [256MB, 1GB]
