import_sources += files(
  'cells.c',
  'heading.c',
  'log-lines.c',
  'numerals.c',
  'row-rules.c',
  'times.c',
  'timestamp.c',
)
