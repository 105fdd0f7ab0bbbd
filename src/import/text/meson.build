import_sources += files(
  'cells.c',
  'heading.c',
  'known-heads.c',
  'log-lines.c',
  'numerals.c',
  'row-rules.c',
  'times.c',
  'timestamp.c',
)
