app_sources += files(
  'call-list.c',
  'calls-tab.c',
  'flame-view.c',
)
