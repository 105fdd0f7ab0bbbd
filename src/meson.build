config = configuration_data()
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('TKS_APP_ID', app_id)
config.set_quoted('TKS_VERSION', meson.project_version())
config.set_quoted('TKS_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('TKS_DATA_DIR', package_data_dir)
config.set_quoted('TKS_LIBEXEC_DIR', get_option('prefix') / get_option('libexecdir') / 'tickscope')
configure_file(output: 'config.h', configuration: config)

src_inc = include_directories('.')

# A library per layer. Each links only those above it here, so data flows one way.
subdir('base')
subdir('store')
subdir('import')
subdir('model')
subdir('plot')
subdir('cli')
subdir('app')
