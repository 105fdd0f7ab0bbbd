model_sources += files(
  'pair-rule.c',
  'setup-file.c',
  'setup.c',
  'source-rule.c',
)
