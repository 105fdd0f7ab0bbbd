import_sources += files(
  'chrome.c',
  'event.c',
)
