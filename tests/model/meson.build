foreach name : ['bins', 'pairing', 'statistics']
  unit_tests += {'suite': 'model', 'name': name, 'sources': files(name + '.c')}
endforeach
