plot_sources += files(
  'flame.c',
)
