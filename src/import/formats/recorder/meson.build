import_sources += files(
  'context.c',
  'decoder.c',
  'frame.c',
  'frames.c',
  'labels.c',
  'lanes.c',
  'log.c',
  'memory.c',
  'printed.c',
  'tasks.c',
)
