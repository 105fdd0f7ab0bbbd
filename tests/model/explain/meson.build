unit_tests += [
  {'suite': 'explain', 'name': 'simulated', 'sources': files('simulated.c', 'simulator.c')},
  {'suite': 'explain', 'name': 'roots', 'sources': files('roots.c')},
]
