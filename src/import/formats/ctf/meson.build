subdir('decoder')

import_sources += files(
  'classes.c',
  'ctf.c',
  'decoding.c',
  'events.c',
  'files.c',
  'functions.c',
  'lttng.c',
  'zephyr.c',
)

# Whatever imports needs the decoder, so building the one builds the other.
import_sources += custom_target('ctf-decoder-built',
  output: 'decoder-built.h',
  command: ['touch', '@OUTPUT@'],
  depends: ctf_decoder,
)
