model_sources += files(
  'scope-summary.c',
)
