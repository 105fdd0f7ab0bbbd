cli_sources += files('invocation.c')
