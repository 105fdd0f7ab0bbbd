install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0/schemas')
install_data('icons' / app_id + '.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
)
install_subdir('examples', install_dir: package_data_dir)

desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: get_option('datadir') / 'applications',
)
gnome.post_install(glib_compile_schemas: true, gtk_update_icon_cache: true)

# The build folder gets the same data, for a program that has not been installed.
uninstalled_data = [
  gnome.compile_schemas(depend_files: app_id + '.gschema.xml'),
  custom_target('examples-link',
    output: 'examples',
    command: ['ln', '-sfn', meson.current_source_dir() / 'examples', '@OUTPUT@'],
  ),
]
