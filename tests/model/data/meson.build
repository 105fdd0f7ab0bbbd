foreach name : ['export', 'query']
  unit_tests += {'suite': 'model', 'name': name, 'sources': files(name + '.c')}
endforeach
