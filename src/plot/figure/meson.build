plot_sources += files(
  'flame.c',
  'panels.c',
  'plot-file.c',
  'plot.c',
  'timeline.c',
  'why.c',
)
