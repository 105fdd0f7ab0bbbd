# By name, each with its sources.
foreach name, sources : {
  'chart': files('chart/chart.c'),
  'axes': files('draw/axes.c'),
  'figure': files('figure/export.c'),
  'flame': files('flame/flame.c'),
  'report': files('report/report.c'),
  'timeline': files('timeline/timeline.c'),
}
  unit_tests += {'suite': 'plot', 'name': name, 'sources': sources, 'dependencies': plot_dep}
endforeach
