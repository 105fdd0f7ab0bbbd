builders_dep = declare_dependency(
  link_with: static_library('tks-test-builders',
    'formats/ctf/builder.c',
    'formats/linux/dat-builder.c',
    'formats/perfetto/builder.c',
    'formats/systemview/builder.c',
    dependencies: support_dep,
  ),
)

# By name, each with its sources.
foreach name, sources : {
  'header-names': files('c-header/header-names.c'),
  'benchmark': files('formats/benchmark/benchmark.c'),
  'chrome': files('formats/chrome/chrome.c'),
  'table': files('formats/csv/table.c'),
  'ctf': files('formats/ctf/ctf.c'),
  'ftrace-text': files('formats/linux/ftrace-text.c'),
  'kernel-events': files('formats/linux/kernel-events.c'),
  'kernel-spans': files('formats/linux/kernel-spans.c'),
  'trace-dat-damage': files('formats/linux/trace-dat-damage.c'),
  'trace-dat': files('formats/linux/trace-dat.c'),
  'log': files('formats/log/log.c'),
  'log-names': files('formats/log/names.c'),
  'logic': files('formats/logic/logic.c'),
  'sigrok-session': files('formats/logic/session.c'),
  'perf': files('formats/perf/perf.c'),
  'perfetto': files('formats/perfetto/perfetto.c'),
  'systemview': files('formats/systemview/systemview.c'),
  'tfm': files('formats/tfm/tfm.c'),
  'identity': files('identity.c'),
  'input': files('io/input.c'),
  'memory-dumps': files('memory/memory-dumps.c'),
  'options': files('reader/options.c'),
  'timebase': files('reader/timebase.c'),
}
  unit_tests += {'suite': 'import', 'name': name, 'sources': sources, 'dependencies': builders_dep}
endforeach

unit_tests += {
  'suite': 'import',
  'name': 'one-schedule',
  'sources': files('trackers/one-schedule.c', 'trackers/tracer-writers.c', 'trackers/writers.c',
                   '../recorder/fake-port.c') + recorder_core,
  'dependencies': [builders_dep, declare_dependency(include_directories: recorder_inc)],
}
