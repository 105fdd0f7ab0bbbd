import_sources += files(
  'array.c',
  'items.c',
  'raw.c',
  'uart.c',
)
