import_sources += files(
  'bytes.c',
  'dat.c',
  'events.c',
  'file.c',
  'recovery.c',
  'stream.c',
  'v6.c',
  'v7.c',
)
