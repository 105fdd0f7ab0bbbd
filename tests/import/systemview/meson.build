unit_tests += {'suite': 'import', 'name': 'systemview', 'sources': files('systemview.c', 'builder.c')}
