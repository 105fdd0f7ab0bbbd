unit_tests += [
  {'suite': 'import', 'name': 'memory-dumps', 'sources': files('memory-dumps.c')},
  {'suite': 'import', 'name': 'header-names', 'sources': files('header-names.c')},
]
