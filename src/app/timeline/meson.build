app_sources += files(
  'timeline-clicks.c',
  'timeline-keys.c',
  'timeline-pointer.c',
  'timeline-tracks.c',
  'timeline-view.c',
)
