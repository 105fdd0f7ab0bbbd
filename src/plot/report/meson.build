plot_sources += files(
  'pages.c',
  'report-pair.c',
  'report-summary.c',
  'report.c',
  'step-bars.c',
)
