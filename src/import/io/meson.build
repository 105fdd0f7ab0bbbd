import_sources += files(
  'input.c',
  'json-stream.c',
  'notes.c',
  'source.c',
)
