model_sources += files(
  'bins.c',
  'condition.c',
  'filter.c',
  'preview.c',
  'record-page.c',
  'record-search.c',
  'rows.c',
)
