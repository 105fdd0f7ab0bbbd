import_sources += files(
  'shared-names.c',
  'thread-lanes.c',
)
