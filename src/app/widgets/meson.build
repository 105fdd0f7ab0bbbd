app_sources += files(
  'activity.c',
  'option-links.c',
  'record-rows.c',
  'row.c',
  'table-cell.c',
  'table.c',
)
