unit_tests += {'suite': 'import', 'name': 'perf', 'sources': files('perf.c')}
