import_sources += files(
  'print-formats.c',
  'symbols.c',
  'task-state.c',
)
