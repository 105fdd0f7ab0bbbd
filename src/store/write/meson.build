store_sources += files(
  'batch-queue.c',
  'excerpt.c',
  'indexer.c',
  'nesting.c',
  'pending-chunk.c',
  'sorter.c',
  'tile-builder.c',
  'write-thread.c',
  'writer.c',
)
