foreach name : ['fields', 'log', 'profile', 'summary']
  unit_tests += {'suite': 'store', 'name': name, 'sources': files(name + '.c')}
endforeach
