import_sources += files(
  'case-twins.c',
  'cells.c',
  'csv.c',
  'heading.c',
  'numerals.c',
  'row-memo.c',
  'rows.c',
  'times.c',
)
