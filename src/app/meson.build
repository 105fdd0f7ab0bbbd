app_sources = files(
  'application.c',
)

subdir('calls')
subdir('core')
subdir('dialogs')
subdir('document')
subdir('sources')
subdir('tabs')
subdir('timeline')
subdir('watch')
subdir('why')
subdir('widgets')
subdir('window')

app_deps = [plot_dep, adwaita_dep]
app_lib = static_library('tks-app', app_sources, ui_resources, dependencies: app_deps)
app_dep = declare_dependency(link_with: app_lib, sources: uninstalled_data, dependencies: app_deps)
app = executable('tickscope', 'main.c', dependencies: app_dep, install: true)
