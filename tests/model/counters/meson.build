unit_tests += {'suite': 'model', 'name': 'counters', 'sources': files('counters.c')}
