model_sources += files(
  'candidates.c',
  'cause-wording.c',
  'claims.c',
  'explanation.c',
  'kernel-events.c',
  'kernel-time.c',
  'reading.c',
  'samples.c',
  'thread-states.c',
  'wording.c',
)
