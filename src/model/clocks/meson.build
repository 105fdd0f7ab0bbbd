model_sources += files(
  'clock-fit.c',
  'clock-map.c',
  'line-fit.c',
  'sync-match.c',
)
