ui_resources = gnome.compile_resources('ui-resources', 'tickscope.gresource.xml',
  source_dir: ['.', '../data/icons'],
  c_name: 'tks_ui',
  extra_args: '--manual-register',
)
