import_sources += files(
  'capture.c',
  'follow.c',
  'leftovers.c',
  'link.c',
  'serial.c',
  'simulated-board.c',
)
