import_sources += files(
  'events.c',
  'line.c',
  'records.c',
  'source.c',
  'text.c',
  'untimed.c',
)
