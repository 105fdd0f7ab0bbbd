metainfo = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../../po',
  install: true,
  install_dir: get_option('datadir') / 'metainfo',
)

mime_type = i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: '../../po',
  install: true,
  install_dir: get_option('datadir') / 'mime/packages',
)

man_pages = []
foreach name, program : {'tickscope': app, 'tickscope-cli': cli}
  man_pages += custom_target(name + '.1',
    input: name + '.1.in',
    output: name + '.1',
    command: [find_program('make-man-page.sh'), program, '@INPUT@'],
    depend_files: 'make-man-page.sh',
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endforeach

gnome.post_install(update_desktop_database: true, update_mime_database: true)
