plot_sources = []

subdir('chart')
subdir('draw')
subdir('figure')
subdir('flame')
subdir('report')
subdir('timeline')

plot_deps = [model_dep, pango_dep]
plot_lib = static_library('tks-plot', plot_sources, dependencies: plot_deps)
plot_dep = declare_dependency(link_with: plot_lib, dependencies: plot_deps)
