import_sources += files(
  'freertos.c',
  'packets.c',
  'streams.c',
  'survey.c',
  'systemview.c',
)
