model_sources += files(
  'interval-table.c',
  'query.c',
  'record-table.c',
  'virtual-table.c',
)
