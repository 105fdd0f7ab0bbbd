unit_tests += {'suite': 'import', 'name': 'log', 'sources': files('log.c')}
unit_tests += {'suite': 'import', 'name': 'log-names', 'sources': files('names.c')}
