live_support_dep = declare_dependency(
  link_with: static_library('tks-test-live', 'growing.c', 'same.c', dependencies: support_dep),
)

foreach name : ['pairs', 'store']
  unit_tests += {
    'suite': 'live',
    'name': name,
    'sources': files(name + '.c'),
    'dependencies': live_support_dep,
  }
endforeach
