import_sources += files(
  'context.c',
  'decoder.c',
  'labels.c',
  'lanes.c',
  'log.c',
  'memory.c',
)
