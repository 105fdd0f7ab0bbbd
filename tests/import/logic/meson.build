unit_tests += {'suite': 'import', 'name': 'logic', 'sources': files('logic.c')}
