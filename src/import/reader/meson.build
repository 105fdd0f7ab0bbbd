import_sources += files(
  'options.c',
  'reader.c',
  'timebase.c',
)
