# yaml-language-server: $schema=schema.json
name: reflow
description: Data reflow against retrying in place and stock Storm, when writes fail and when some rows can never be stored.

input:
  herd: { cows: 10, seconds: 100, seed: 1 }
repeats: 5
warmUps: 2
sink: kafka
load: { rate: 20000, duration: 4s }
commitPeriod: 250ms
retryPause: 100ms
# The baselines never get past a poisonous row, so there is no use in waiting long for them.
patience: 4s

sweep:
  - fault: flaky-sink
    flakyShare: 20%
    processor: [adapter, storm]
    retry: [in-place, reflow]
  - poisonEvery: 150
    processor: [adapter, storm]
    retry: [in-place, reflow]
