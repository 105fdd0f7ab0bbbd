model_sources += files(
  'budget.c',
  'check.c',
  'compare-text.c',
  'compare.c',
  'comparisons.c',
  'junit.c',
  'significance.c',
  'two-clocks.c',
  'verdict.c',
)
