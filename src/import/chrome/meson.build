import_sources += files('chrome.c', 'event.c', 'json-stream.c', 'spans.c', 'thread-lanes.c')
