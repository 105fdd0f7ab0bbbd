killer = shared_module('killer', 'killer.c',
  dependencies: dependency('dl'),
  override_options: ['b_sanitize=none', 'b_coverage=false'],
)
child_lib = static_library('tks-test-child', 'child.c',
  c_args: [
    '-DTKS_TEST_KILLER="@0@"'.format(killer.full_path()),
    '-DTKS_TEST_SANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int()),
  ],
  link_depends: killer,
  dependencies: support_dep,
)
child_dep = declare_dependency(link_with: child_lib, dependencies: zstd_dep)

foreach name : ['detection', 'interruption', 'limits', 'locale', 'names', 'released']
  unit_tests += {'suite': 'robustness', 'name': name, 'sources': files(name + '.c'),
                 'dependencies': child_dep}
endforeach
