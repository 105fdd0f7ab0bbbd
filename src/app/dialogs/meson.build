app_sources += files(
  'compare-dialog.c',
  'export-dialog.c',
  'form.c',
  'import-dialog.c',
  'pair-dialog.c',
  'pair-trial.c',
  'plot-job.c',
  'prompts.c',
  'settings-dialog.c',
  'track-chooser.c',
)
