# yaml-language-server: $schema=schema.json
name: backpressure
description: Stepwise backpressure against plain blocking and stock Storm, when a burst meets a slow store.

input:
  herd: { cows: 10, seconds: 300, seed: 1 }
repeats: 5
warmUps: 2
sink: kafka
# A row is 100 samples, so the burst brings 1,000 rows a second.
sinkRate: 400
load: { rate: 10000, duration: 8s, shape: burst, peakRate: 100000, shapePeriod: 2s }

sweep:
  - processor: [adapter, storm]
    backpressure: [block, stepwise]
    backpressureLevels: [1, 10]
