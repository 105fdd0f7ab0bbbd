model_sources += files(
  'event-colours.c',
  'field.c',
  'fields-json.c',
  'gaps.c',
  'losses.c',
  'recording-file.c',
  'recording.c',
  'selector.c',
)
