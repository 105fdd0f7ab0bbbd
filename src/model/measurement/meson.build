model_sources += files(
  'measurement.c',
)
