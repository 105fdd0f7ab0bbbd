app_sources += files(
  'helpers.c',
  'resources.c',
  'worker.c',
)
