foreach name : ['call-tree', 'scope-summary']
  unit_tests += {'suite': 'model', 'name': name, 'sources': files(name + '.c')}
endforeach
