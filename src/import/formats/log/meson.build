import_sources += files(
  'linux-prefix.c',
  'log.c',
  'logcat-prefix.c',
  'message.c',
  'pattern-log.c',
  'pattern.c',
  'prefixes.c',
)
