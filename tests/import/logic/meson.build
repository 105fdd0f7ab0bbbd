unit_tests += {'suite': 'import', 'name': 'logic', 'sources': files('logic.c')}
unit_tests += {'suite': 'import', 'name': 'sigrok-session', 'sources': files('session.c')}
