foreach name : ['containers', 'numbers']
  unit_tests += {'suite': 'base', 'name': name, 'sources': files(name + '.c')}
endforeach
