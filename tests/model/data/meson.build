foreach name : ['export', 'query']
  unit_tests += {'suite': 'data', 'name': name, 'sources': files(name + '.c')}
endforeach
