foreach name : ['budgets', 'compare', 'explain', 'planted-causes']
  unit_tests += {'suite': 'answers', 'name': name, 'sources': files(name + '.c')}
endforeach
