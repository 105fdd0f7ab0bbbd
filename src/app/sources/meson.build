app_sources += files(
  'source-rows.c',
  'sources-dialog.c',
)
