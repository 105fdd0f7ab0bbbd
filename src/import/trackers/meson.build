import_sources += files(
  'links.c',
  'sched.c',
  'shared-names.c',
  'sink.c',
  'span-edges.c',
  'spans.c',
  'threads.c',
  'trackers.c',
)
