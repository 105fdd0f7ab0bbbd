unit_tests += {'suite': 'model', 'name': 'browse', 'sources': files('browse.c')}
