foreach name : ['commands']
  unit_tests += {'suite': 'cli', 'name': name, 'sources': files(name + '.c')}
endforeach
