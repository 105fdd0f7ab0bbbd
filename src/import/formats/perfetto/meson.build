import_sources += files(
  'arguments.c',
  'bundles.c',
  'clocks.c',
  'ftrace-events.c',
  'kernel.c',
  'packets.c',
  'perfetto.c',
  'sequences.c',
  'slices.c',
  'track-event.c',
  'tracks.c',
)
