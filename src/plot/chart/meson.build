plot_sources += files(
  'axes.c',
  'chart.c',
  'histogram-layout.c',
  'histogram.c',
  'over-time.c',
  'residuals.c',
  'tail.c',
)
