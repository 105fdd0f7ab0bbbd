model_sources += files(
  'alignment.c',
  'event-colours.c',
  'field.c',
  'fields-json.c',
  'gaps.c',
  'losses.c',
  'merge.c',
  'recording-file.c',
  'recording.c',
  'selector.c',
  'source-text.c',
  'sync-marks.c',
)
