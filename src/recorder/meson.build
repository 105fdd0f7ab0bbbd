recorder_inc = include_directories('.')
recorder_core = files('tickscope-recorder.c')
recorder_frames = files('tickscope-frames.c')
recorder_rtos = files('tickscope-rtos.c')
recorder_port = files('cortex-m/tickscope-port.c')
recorder_linux_inc = include_directories('.', 'linux')
recorder_linux_sources = files('linux/counters.c', 'linux/lane.c', 'linux/session.c')
thread_dep = dependency('threads')

recorder_lib = library('tickscope-recorder', recorder_linux_sources,
  include_directories: recorder_linux_inc,
  dependencies: thread_dep,
  version: '0.1.0',
  install: true,
)
recorder_dep = declare_dependency(link_with: recorder_lib, include_directories: recorder_linux_inc)

install_headers('tickscope-recorder.h', 'linux/tickscope-linux.h')
import('pkgconfig').generate(recorder_lib,
  description: 'Records checkpoints, spans and counters for Tickscope',
)

recorder_headers = files(
  'cortex-m/tickscope-port.h',
  'tickscope-frames.h',
  'tickscope-freertos.h',
  'tickscope-recorder.h',
  'tickscope-rtos.h',
)

# The files to copy into a firmware.
install_data(recorder_core, recorder_frames, recorder_rtos, recorder_port, recorder_headers,
  install_dir: package_data_dir / 'recorder',
)

# Never built: it tells editors and clang-tidy how the target's files are compiled.
static_library('tks-firmware-sources', recorder_port, 'example/board.c', 'example/motor-loop.c',
  include_directories: include_directories('.', 'cortex-m'),
  build_by_default: false,
)
