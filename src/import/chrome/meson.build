import_sources += files('chrome.c', 'event.c', 'json-stream.c', 'spans.c', 'threads.c')
formats += ['chrome_json']
