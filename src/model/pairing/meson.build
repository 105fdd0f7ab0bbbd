model_sources += files(
  'describe.c',
  'interval-filter.c',
  'keys.c',
  'ledger.c',
  'matcher.c',
  'open-starts.c',
  'pairs.c',
  'plan.c',
  'suggest-checkpoints.c',
  'suggest-scheduling.c',
  'suggest.c',
)
