plot_sources += files(
  'panels.c',
  'plot-file.c',
  'plot.c',
  'timeline.c',
)
