import_sources += files(
  'script-line.c',
  'script.c',
  'stat-line.c',
  'stat.c',
)
