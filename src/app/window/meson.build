app_sources += files(
  'notes-bar.c',
  'start-page.c',
  'window-open.c',
  'window-save.c',
  'window-sources.c',
  'window-watch.c',
  'window.c',
  'workspace-actions.c',
  'workspace-output.c',
  'workspace.c',
)
