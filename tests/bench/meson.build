# Run by ./dev bench, never as tests.
executable('bench-generate', 'busy.c', 'generate.c', dependencies: store_dep)
executable('bench-measure', 'measure.c', dependencies: plot_dep)
executable('bench-watch', 'watch.c', dependencies: model_dep)
executable('bench-frames', 'frames.c', link_with: gui_driver, dependencies: gui_deps)

kshark_dep = dependency('libkshark', include_type: 'system', required: false)
if kshark_dep.found()
  executable('bench-kshark', 'kshark-bench.c', dependencies: kshark_dep)
endif
