model_sources += files(
  'group-view.c',
  'pair-set.c',
  'preview.c',
  'record-page.c',
  'record-search.c',
  'scope-summary.c',
)
