store_sources += files(
  'indexer.c',
  'nesting.c',
  'pending-chunk.c',
  'sorter.c',
  'tile-builder.c',
  'write-thread.c',
  'writer.c',
)
