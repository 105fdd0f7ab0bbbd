foreach name : ['axes', 'timeline', 'chart', 'flame', 'export']
  unit_tests += {
    'suite': 'plot',
    'name': 'plot-' + name,
    'sources': files(name + '.c'),
    'dependencies': plot_dep,
  }
endforeach
