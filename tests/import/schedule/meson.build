unit_tests += {
  'suite': 'import',
  'name': 'one-schedule',
  'sources': files('one-schedule.c', 'tracer-writers.c', 'writers.c', '../ctf/builder.c',
                   '../kernel/dat-builder.c', '../perfetto/builder.c', '../systemview/builder.c',
                   '../../recorder/fake-port.c') + recorder_core,
  'dependencies': declare_dependency(include_directories: recorder_inc),
}
