store_sources += files(
  'cursor.c',
  'prefetcher.c',
  'profile.c',
  'recent.c',
  'summary.c',
)
