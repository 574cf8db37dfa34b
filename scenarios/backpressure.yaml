# yaml-language-server: $schema=schema.json
name: backpressure
description: Stepwise backpressure against plain blocking and stock Storm, when a burst meets a slow store.

input:
  herd: { cows: 10, seconds: 150, seed: 1 }
repeats: 5
warmUps: 2
sink: kafka
# So that the store is the limit, and not the processor's cost for each record.
samplesPerRecord: 10
# A row is 100 samples, so the burst brings 500 rows a second.
sinkRate: 200
load: { rate: 5000, duration: 8s, shape: burst, peakRate: 50000, shapePeriod: 2s }
# Scaled to so short and small a burst.
backpressureQueue: 256
backpressureSensitivity: 50ms
backpressureMinRate: 50

sweep:
  - processor: [adapter, storm]
    backpressure: [block, stepwise]
    backpressureLevels: [1, 10]
