store_sources += files(
  'cursor.c',
  'prefetcher.c',
  'profile.c',
  'summary.c',
)
