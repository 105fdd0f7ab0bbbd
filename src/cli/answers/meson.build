cli_sources += files('two-runs.c')
