live_support_dep = declare_dependency(
  link_with: static_library('tks-test-live', 'board.c', 'growing.c', 'same.c',
    dependencies: support_dep,
  ),
)

foreach name : ['follow', 'pairs', 'store', 'watch']
  test('live-' + name,
    executable('test-live-' + name, name + '.c',
      dependencies: [support_dep, live_support_dep],
      include_directories: recorder_inc,
    ),
    suite: 'live',
    protocol: 'tap',
    env: recorder_env,
    depends: [cli, built],
    priority: 1, # the longest start first
    timeout: 1800,
  )
endforeach
