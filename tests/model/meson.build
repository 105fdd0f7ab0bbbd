foreach name : ['bins', 'pairing', 'pairs', 'setup', 'statistics']
  unit_tests += {'suite': 'model', 'name': name, 'sources': files(name + '.c')}
endforeach
subdir('calls')
subdir('explain')
