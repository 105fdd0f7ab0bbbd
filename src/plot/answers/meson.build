plot_sources += files('document.c', 'report-pair.c', 'report-summary.c', 'report.c', 'step-bars.c')
