model_sources += files(
  'export-chrome.c',
  'export-csv.c',
  'export-sqlite.c',
  'export.c',
)
