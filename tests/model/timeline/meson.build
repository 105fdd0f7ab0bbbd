foreach name : ['viewport', 'track-list', 'frame', 'histogram']
  unit_tests += {'suite': 'model', 'name': 'timeline-' + name, 'sources': files(name + '.c')}
endforeach
