model_sources += files(
  'misses.c',
  'session.c',
)
