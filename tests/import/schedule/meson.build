unit_tests += {
  'suite': 'import',
  'name': 'one-schedule',
  'sources': files('one-schedule.c', 'writers.c', '../kernel/dat-builder.c',
                   '../../recorder/fake-port.c') + recorder_core,
  'dependencies': declare_dependency(include_directories: recorder_inc),
}
