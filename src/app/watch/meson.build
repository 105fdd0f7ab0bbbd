app_sources += files(
  'watch-bar.c',
  'watch-dialog.c',
  'watch.c',
)
