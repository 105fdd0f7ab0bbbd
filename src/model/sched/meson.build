model_sources += files(
  'wakings.c',
)
