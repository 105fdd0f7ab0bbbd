import_sources += files(
  'calls.c',
  'deriver.c',
  'event-format.c',
  'markers.c',
)

subdir('dat')
subdir('text')
