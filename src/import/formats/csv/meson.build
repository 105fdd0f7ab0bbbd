import_sources += files(
  'case-duplicates.c',
  'csv.c',
  'date-column.c',
  'row-memo.c',
)
