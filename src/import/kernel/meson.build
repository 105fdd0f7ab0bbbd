import_sources += files(
  'calls.c',
  'dat-bytes.c',
  'dat-events.c',
  'dat-file.c',
  'dat-recovery.c',
  'dat-stream.c',
  'dat-v6.c',
  'dat-v7.c',
  'dat.c',
  'deriver.c',
  'event-format.c',
  'markers.c',
  'spans.c',
  'states.c',
  'symbols.c',
  'threads.c',
)
formats += ['trace_dat']
