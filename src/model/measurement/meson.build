model_sources += files(
  'measurement.c',
  'notation.c',
)
