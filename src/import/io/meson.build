import_sources += files(
  'capture-frames.c',
  'folder.c',
  'input.c',
  'json-repair.c',
  'json-stream.c',
  'notes.c',
  'source.c',
)
