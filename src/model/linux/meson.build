model_sources += files(
  'print-checks.c',
  'printer.c',
  'syscalls.c',
  'traced-kernel.c',
)
