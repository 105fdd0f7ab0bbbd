app_sources += files(
  'derived.c',
  'document.c',
  'edits.c',
  'files.c',
  'growth.c',
  'navigation.c',
  'view.c',
)
