# yaml-language-server: $schema=schema.json
name: paper-adapter
description: Table 1 of the dataflow adapter paper, which kept 89% of the throughput and added 140 ms. A running median of load per smart plug.

workload:
  command: [perl, programs/plug-median.pl]
  progress: line
input:
  plugs: { houses: 40, readings: 500000, seed: 1 } # or lines: sorted.csv, with key: [5, 6, 7]
output: { second: integer, plug: text, loads: integer, median: double }
repeats: 5
sink: kafka
rowsPerWrite: 1000 # it prints a row for each reading

sweep:
  - load: replay
  - load: { rate: 10000, duration: 5s }
