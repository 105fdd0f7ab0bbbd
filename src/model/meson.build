model_sources = []

subdir('budgets')
subdir('calls')
subdir('compare')
subdir('counters')
subdir('explain')
subdir('export')
subdir('latency')
subdir('linux')
subdir('live')
subdir('measurement')
subdir('pairing')
subdir('recording')
subdir('records')
subdir('sched')
subdir('setup')
subdir('sql')
subdir('statistics')
subdir('timeline')

model_deps = [import_dep, traceevent_dep, seccomp_dep, demangle_dep]
model_lib = static_library('tks-model', model_sources, dependencies: model_deps)
model_dep = declare_dependency(link_with: model_lib, dependencies: model_deps)
