foreach name : ['identity', 'input', 'options', 'table', 'tfm', 'timebase']
  unit_tests += {'suite': 'import', 'name': name, 'sources': files(name + '.c')}
endforeach
