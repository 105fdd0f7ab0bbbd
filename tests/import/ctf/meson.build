unit_tests += {'suite': 'import', 'name': 'ctf', 'sources': files('ctf.c', 'builder.c')}
