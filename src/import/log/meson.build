import_sources += files('log.c', 'log-lines.c', 'message.c', 'pattern.c', 'pattern-log.c', 'prefixes.c')
