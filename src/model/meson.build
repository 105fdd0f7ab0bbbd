model_sources = files(
  'bins.c',
  'condition.c',
  'event-colours.c',
  'field.c',
  'filter.c',
  'gaps.c',
  'groups.c',
  'interval-tiles.c',
  'intervals.c',
  'latency-text.c',
  'latency.c',
  'pair-rule.c',
  'pairs.c',
  'recording-file.c',
  'recording.c',
  'rows.c',
  'selector.c',
  'setup-file.c',
  'setup.c',
  'suggest.c',
  'pairing/describe.c',
  'pairing/judge.c',
  'pairing/keys.c',
  'pairing/ledger.c',
  'pairing/matcher.c',
  'pairing/open-starts.c',
  'pairing/plan.c',
  'statistics/distribution.c',
  'statistics/length-index.c',
  'statistics/piles.c',
  'statistics/run.c',
  'statistics/statistics.c',
  'statistics/tally.c',
)

# Each folder adds its own sources.
subdir('answers')
subdir('browse')
subdir('counters')
subdir('data')
subdir('kernel')
subdir('timeline')

model_deps = [import_dep, traceevent_dep]
model_lib = static_library('tks-model', model_sources, dependencies: model_deps)
model_dep = declare_dependency(link_with: model_lib, dependencies: model_deps)
