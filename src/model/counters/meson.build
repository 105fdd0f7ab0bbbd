model_sources += files(
  'changes.c',
  'counter-set.c',
  'counters.c',
  'walk.c',
)
