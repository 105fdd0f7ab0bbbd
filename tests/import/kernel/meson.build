builder = files('dat-builder.c')
unit_tests += [
  {'suite': 'import', 'name': 'trace-dat', 'sources': builder + files('trace-dat.c')},
  {'suite': 'import', 'name': 'trace-dat-damage', 'sources': builder + files('trace-dat-damage.c')},
  {'suite': 'import', 'name': 'ftrace-text', 'sources': files('ftrace-text.c')},
  {'suite': 'import', 'name': 'kernel-spans', 'sources': files('kernel-spans.c')},
  {'suite': 'import', 'name': 'kernel-events', 'sources': builder + files('kernel-events.c')},
]
