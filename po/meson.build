# POTFILES lists the code; these are the other files with text to translate.
described_in = [
  'data' / app_id + '.desktop.in',
  'data' / app_id + '.gschema.xml',
  'data/package' / app_id + '.metainfo.xml.in',
  'data/package' / app_id + '.mime.xml.in',
]

catalogues = i18n.gettext(meson.project_name(),
  preset: 'glib',
  args: [
    '--add-location=file',
    '--copyright-holder=The Tickscope contributors',
    '--flag=tks_fail:3:c-format',
    '--flag=tks_print:1:c-format',
    described_in,
  ],
)[0]
