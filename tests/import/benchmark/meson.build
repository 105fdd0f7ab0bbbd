unit_tests += {'suite': 'import', 'name': 'benchmark', 'sources': files('benchmark.c')}
