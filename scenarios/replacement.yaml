# yaml-language-server: $schema=schema.json
name: replacement
description: Unaware replacement against a fixed number of instances and stock Storm, under a load that rises and falls.

input:
  herd: { cows: 8, seconds: 200, seed: 1 }
repeats: 5
warmUps: 2
sink: kafka
partitions: 4
# One instance manages 10,000 samples a second. It waits, so more of them help even on two cores.
rowWait: 10ms
load: { rate: 5000, duration: 7.5s, shape: square, peakRate: 25000, shapePeriod: 5s }
scalingWindow: 150ms
scalingTimeout: 400ms
scalingThreshold: 100000

sweep:
  - processor: [adapter, storm]
    scaling: [fixed, replace]
  # As many instances as the peak needs, all the time.
  - processor: [adapter]
    parallelism: 4

charts:
  replacement: { x: processor, series: [scaling, parallelism] }
