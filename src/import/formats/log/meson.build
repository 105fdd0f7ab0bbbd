import_sources += files(
  'announcements.c',
  'layouts.c',
  'line-times.c',
  'log.c',
  'message.c',
  'pattern-log.c',
  'pattern.c',
  'runs.c',
  'template.c',
  'vocabulary.c',
)
