plot_sources = files(
  'cairo-output.c',
  'chart.c',
  'plot-file.c',
  'plot.c',
  'theme.c',
  'timeline.c',
  'chart/axes.c',
  'chart/histogram-layout.c',
  'chart/histogram.c',
  'chart/over-time.c',
  'chart/tail.c',
  'draw/axis.c',
  'draw/band.c',
  'draw/bars.c',
  'draw/labels.c',
  'draw/latencies.c',
  'draw/painter.c',
  'draw/shapes.c',
  'draw/text.c',
  'draw/time-axis.c',
  'figure/panels.c',
  'figure/timeline.c',
  'timeline/counts.c',
  'timeline/header.c',
  'timeline/hit.c',
  'timeline/overlays.c',
  'timeline/overview.c',
  'timeline/pair.c',
  'timeline/row.c',
  'timeline/span-hit.c',
  'timeline/span-shapes.c',
  'timeline/spans.c',
  'timeline/values.c',
  'timeline/wakings.c',
)

subdir('answers')

plot_deps = [model_dep, pango_dep]
plot_lib = static_library('tks-plot', plot_sources, dependencies: plot_deps)
plot_dep = declare_dependency(link_with: plot_lib, dependencies: plot_deps)
