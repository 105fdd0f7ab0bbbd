model_sources += files(
  'export-chrome.c',
  'export-csv.c',
  'export-sqlite.c',
  'export.c',
  'fields-json.c',
  'interval-table.c',
  'query.c',
  'record-table.c',
  'virtual-table.c',
)
