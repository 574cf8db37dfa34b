description: Counts the words of a text, in two steps.
source: { file: pasture.txt, topic: lines }
steps:
  split:
    # It keeps nothing from line to line, so any stretch of input can be done on its own.
    command: [awk, '{ gsub(/[^A-Za-z]+/, " "); for (i = 1; i <= NF; i++) print tolower($i) }']
    progress: chunk
    inputs: [lines]
    outputs: [words]
  count:
    # It prints only when its input ends, which the default progress, whole, allows.
    command: [awk, "{ seen[$0]++ } END { for (word in seen) if (seen[word] > 2) print seen[word], word }"]
    inputs: [words]
    outputs: [counts]
results: [counts]
