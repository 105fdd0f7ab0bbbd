# By name, each with its sources.
foreach name, sources : {
  'budgets': files('budgets/budgets.c'),
  'call-tree': files('calls/call-tree.c'),
  'scope-summary': files('calls/scope-summary.c'),
  'compare': files('compare/compare.c'),
  'counters': files('counters/counters.c'),
  'explain': files('explain/explain.c'),
  'planted-causes': files('explain/planted-causes.c'),
  'roots': files('explain/roots.c'),
  'simulated': files('explain/simulated.c', 'explain/simulator.c'),
  'export': files('export/export.c'),
  'histogram': files('latency/histogram.c'),
  'stages': files('latency/stages.c'),
  'pairing': files('pairing/pairing.c'),
  'pairs': files('pairing/pairs.c'),
  'response-time': files('pairing/response-time.c'),
  'suggestions': files('pairing/suggestions.c'),
  'bins': files('records/bins.c'),
  'browse': files('records/browse.c'),
  'setup': files('setup/setup.c'),
  'query': files('sql/query.c'),
  'statistics': files('statistics/statistics.c'),
  'frame': files('timeline/frame.c'),
  'track-list': files('timeline/track-list.c'),
  'viewport': files('timeline/viewport.c'),
}
  unit_tests += {'suite': 'model', 'name': name, 'sources': sources}
endforeach
