import_sources += files(
  'c-constants.c',
  'c-expression.c',
  'c-tokens.c',
  'names.c',
)
