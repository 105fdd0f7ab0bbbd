unit_tests += {'suite': 'import', 'name': 'log', 'sources': files('log.c')}
