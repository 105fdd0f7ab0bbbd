app_sources += files(
  'chart-view.c',
  'counter-note.c',
  'filter-bar.c',
  'latency-rows.c',
  'latency-tab.c',
  'markers-tab.c',
  'records-tab.c',
  'summary-tab.c',
)
