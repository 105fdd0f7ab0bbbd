plot_sources += files(
  'axis.c',
  'band.c',
  'bars.c',
  'cairo-output.c',
  'labels.c',
  'latencies.c',
  'painter.c',
  'shapes.c',
  'text.c',
  'theme.c',
  'time-axis.c',
)
