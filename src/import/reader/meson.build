import_sources += files(
  'fields.c',
  'options.c',
  'reader.c',
  'timebase.c',
)
