model_sources += files(
  'distribution.c',
  'length-index.c',
  'partitions.c',
  'run.c',
  'significance.c',
  'statistics.c',
  'tally.c',
)
