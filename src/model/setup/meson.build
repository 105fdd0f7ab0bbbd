model_sources += files(
  'pair-rule.c',
  'setup-file.c',
  'setup.c',
)
