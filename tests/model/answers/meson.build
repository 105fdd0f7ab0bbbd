foreach name : ['budgets', 'compare', 'explain', 'planted-causes', 'response-time', 'stages',
                'suggestions']
  unit_tests += {'suite': 'answers', 'name': name, 'sources': files(name + '.c')}
endforeach
unit_tests += {
  'suite': 'answers',
  'name': 'report',
  'sources': files('report.c'),
  'dependencies': plot_dep,
}
