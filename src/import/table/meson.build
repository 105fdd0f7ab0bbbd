import_sources += files(
  'case-twins.c',
  'cells.c',
  'csv.c',
  'date-column.c',
  'heading.c',
  'numerals.c',
  'row-memo.c',
  'row-rules.c',
  'times.c',
)
