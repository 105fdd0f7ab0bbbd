model_sources += files(
  'group-view.c',
  'groups.c',
  'histogram.c',
  'interval-tiles.c',
  'intervals.c',
  'latency-text.c',
  'latency.c',
  'pair-set.c',
  'sample.c',
  'stages.c',
  'tail.c',
)
