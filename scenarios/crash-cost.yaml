# yaml-language-server: $schema=schema.json
name: crash-cost
description: What a long commit period costs in a crash, against what it gains while nothing crashes.

input:
  herd: { cows: 10, seconds: 500, seed: 1 }
repeats: 4

sweep:
  - load: backlog
    commitPeriod: [100ms, 500ms, 2s, 4s]
  - load: { rate: 20000, duration: 15s }
    fault: kill-processor
    commitPeriod: [100ms, 500ms, 2s, 4s]
