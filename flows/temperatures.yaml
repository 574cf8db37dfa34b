description: One paced source feeds two steps, and a third joins what they find.
partitions: 2
source: { file: temperatures.csv, topic: readings, key: shed, rate: 5 }
steps:
  warm:
    command: [awk, "-F,", '$3 > 18 { print $1, "is warm at", $2 }']
    progress: chunk
    inputs: [readings]
    outputs: [notes]
  means:
    command:
      [
        awk,
        "-F,",
        '{ sum[$1] += $3; n[$1]++ } END { for (shed in n) printf "%s has a mean of %.1f\n", shed, sum[shed] / n[shed] }',
      ]
    # All of a shed's readings are in one partition, and so reach one copy of the program.
    parallelism: 2
    inputs: [readings]
    outputs: [notes]
  label:
    command: [sed, "s/^/Shed /"]
    progress: line
    inputs: [notes]
    outputs: [report]
results: [report]
