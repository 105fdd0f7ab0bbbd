model_sources += files(
  'budget.c',
  'check.c',
  'junit.c',
)
