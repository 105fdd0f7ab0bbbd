import_sources += files(
  'c-constants.c',
  'c-expression.c',
  'c-tokens.c',
  'dump.c',
  'elf-symbols.c',
  'forms.c',
  'gdb-print.c',
  'hex-records.c',
  'image.c',
  'names.c',
  'words.c',
)
