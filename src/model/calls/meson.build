model_sources += files(
  'bottom-up.c',
  'call-builder.c',
  'call-scope.c',
  'call-tree.c',
  'range-walk.c',
  'sample-calls.c',
  'scope-summary.c',
  'span-calls.c',
)
