model_sources += files(
  'blocks.c',
  'field-values.c',
  'frame.c',
  'gap-list.c',
  'length-limit.c',
  'over-time.c',
  'strip.c',
  'track-groups.c',
  'track-layout.c',
  'track-list.c',
  'track.c',
  'viewport.c',
)
