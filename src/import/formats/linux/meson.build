import_sources += files(
  'calls.c',
  'deriver.c',
  'event-format.c',
  'markers.c',
  'spans.c',
  'states.c',
  'threads.c',
)

subdir('dat')
subdir('text')
