import_sources += files(
  'dump.c',
  'elf-symbols.c',
  'forms.c',
  'gdb-print.c',
  'hex-records.c',
  'image.c',
  'words.c',
)
