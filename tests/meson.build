test_inc = include_directories('.')
support_args = ['-DTKS_TEST_FIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures')]
support_lib = static_library('tks-test-support', 'support/generated.c', 'support/support.c',
  c_args: support_args,
  include_directories: test_inc,
  dependencies: model_dep,
)
support_dep = declare_dependency(
  link_with: support_lib,
  compile_args: support_args,
  include_directories: test_inc,
  dependencies: model_dep,
)

test_env = {
  'G_DEBUG': 'fatal-warnings',
  'LC_ALL': 'C.UTF-8',
  'TKS_TEST_CLI': cli.full_path(),
}

# Each folder adds {'suite', 'name', 'sources'}, and optionally 'dependencies'.
unit_tests = []
foreach folder : ['base', 'store', 'import', 'model', 'plot', 'cli', 'recorder', 'live', 'gui',
                  'fuzz', 'robustness', 'data', 'bench']
  subdir(folder)
endforeach

foreach unit : unit_tests
  program = executable('test-@0@-@1@'.format(unit['suite'], unit['name']), unit['sources'],
    dependencies: [support_dep, unit.get('dependencies', [])],
  )
  test(unit['name'], program,
    suite: unit['suite'],
    protocol: 'tap',
    env: test_env,
    depends: cli,
    priority: (unit['suite'] == 'robustness').to_int(), # the longest start first
    timeout: 1800, # for the sanitizers on a slow machine
  )
endforeach
