app_sources += files(
  'cause-list.c',
  'explanation-view.c',
  'pane-parts.c',
  'span-view.c',
  'why-pane.c',
)
