with_display = find_program('with-display.sh')
gui_deps = [app_dep, support_dep, dependency('gtk4-x11', include_type: 'system')]
gui_driver = static_library('tks-gui-driver', 'driver.c', 'input.c', 'reading.c',
  dependencies: gui_deps,
)

foreach name : ['firmware', 'kernel', 'files', 'access', 'why', 'calls', 'sources', 'monkey']
  program = executable('test-gui-' + name, name + '.c',
    link_with: gui_driver,
    dependencies: gui_deps,
  )
  test(name, with_display,
    args: program,
    suite: 'gui',
    protocol: 'tap',
    env: test_env,
    depends: cli,
    priority: 1, # the longest start first
    timeout: 1200,
  )
endforeach

test('watch', with_display,
  args: executable('test-gui-watch', 'watch.c',
    link_with: gui_driver,
    dependencies: [gui_deps, live_support_dep],
  ),
  suite: 'gui',
  protocol: 'tap',
  env: recorder_env,
  depends: [cli, built],
  timeout: 1200,
)
