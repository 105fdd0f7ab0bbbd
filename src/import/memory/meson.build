import_sources += files(
  'elf-symbols.c',
  'forms.c',
  'gdb-print.c',
  'hex-records.c',
  'image.c',
  'open.c',
  'words.c',
)
