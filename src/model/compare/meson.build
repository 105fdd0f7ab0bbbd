model_sources += files(
  'compare-text.c',
  'compare.c',
  'comparisons.c',
  'verdict.c',
)
