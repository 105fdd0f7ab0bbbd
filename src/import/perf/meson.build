import_sources += files('script.c', 'stat-line.c', 'stat.c')
formats += ['perf_script', 'perf_stat']
