import_sources += files(
  'dump.c',
)
