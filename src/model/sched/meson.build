model_sources += files(
  'earlier.c',
  'facts.c',
  'linux-events.c',
  'linux-names.c',
  'priority.c',
  'questions.c',
  'schedule.c',
  'wait-text.c',
  'wakings.c',
)
