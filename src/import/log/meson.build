import_sources += files(
  'linux-prefix.c',
  'log.c',
  'log-lines.c',
  'logcat-prefix.c',
  'message.c',
  'pattern.c',
  'pattern-log.c',
  'prefixes.c',
)
