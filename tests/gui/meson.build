xvfb_run = find_program('xvfb-run', required: false, disabler: true)
gui_deps = [app_dep, support_dep, dependency('gtk4-x11', include_type: 'system')]
gui_driver = static_library('tks-gui-driver', 'driver.c', 'input.c', 'reading.c',
  dependencies: gui_deps,
)

foreach name : ['firmware', 'kernel', 'files', 'access']
  program = executable('test-gui-' + name, name + '.c',
    link_with: gui_driver,
    dependencies: gui_deps,
  )
  test(name, xvfb_run,
    args: ['-a', '-s', '-screen 0 1400x880x24 -noreset', program],
    suite: 'gui',
    protocol: 'tap',
    env: test_env,
    depends: cli,
    is_parallel: false, # two of xvfb-run can pick the same display
    timeout: 1200,
  )
endforeach
