unit_tests += {'suite': 'import', 'name': 'perfetto', 'sources': files('perfetto.c', 'builder.c')}
