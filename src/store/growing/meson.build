store_sources += files(
  'blobs.c',
  'changes.c',
  'growing-log.c',
  'growing-store.c',
  'lazy-tiles.c',
  'snapshot.c',
)
