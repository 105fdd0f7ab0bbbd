import_sources += files(
  'level-table.c',
  'saleae.c',
  'sigrok-session.c',
  'sigrok.c',
  'vcd-header.c',
  'vcd.c',
  'waveform.c',
  'zip-source.c',
)
