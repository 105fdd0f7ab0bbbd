unit_tests += {'suite': 'import', 'name': 'chrome', 'sources': files('chrome.c')}
