recorder_source = meson.project_source_root() / 'src/recorder'
strict = ['-pedantic', '-Wall', '-Wextra', '-Wconversion', '-Werror']

# What the tests run or inspect, by the name of the variable that gives them its path. A test skips
# where its tool is absent.
products = {}

cross_gcc = find_program('arm-none-eabi-gcc', required: false)
qemu = find_program('qemu-system-arm', required: false)
if cross_gcc.found() and qemu.found()
  cross = [cross_gcc, '-std=c99', strict, '-Os', '-g', '-mthumb', '-ffreestanding', '-nostdlib',
           '-I', recorder_source, '-I', recorder_source / 'cortex-m',
           '-I', recorder_source / 'example', '-o', '@OUTPUT@', '@INPUT@']
  board = files(recorder_source / 'example/board.c')
  script = recorder_source / 'example/board.ld'
  m3 = ['-mcpu=cortex-m3', '-T', script]
  motor_loop = [files(recorder_source / 'example/motor-loop.c'), recorder_port, board]
  everything = [recorder_frames, recorder_rtos, recorder_port]
  tasks = [files('scheduler.c', 'tasks.c'), everything, board]
  foreach name, recipe : {
    'CORE': [[], ['-mcpu=cortex-m3', '-c']],
    'EVERYTHING': [everything, ['-mcpu=cortex-m3', '-r']],
    'TASKS': [tasks, [m3, '-std=c11']],
    'CLOCKS': [[files('clocks.c'), everything, board],
               [m3, '-include', meson.current_source_dir() / 'clocks.h']],
    'MOTOR_LOOP': [motor_loop, m3],
    'MOTOR_LOOP_DISABLED': [motor_loop, [m3, '-DTICKSCOPE_DISABLE']],
    'SCENARIOS': [[files('scenarios.c'), recorder_port, board], m3],
    'SCENARIOS_M0': [[files('scenarios.c'), recorder_port, board],
                     ['-mcpu=cortex-m0', '-T', script, '-lgcc']],
  }
    products += {name: custom_target(
      input: [recorder_core, recipe[0]],
      output: name.to_lower() + '.elf',
      command: [cross, recipe[1]],
      depend_files: [recorder_headers, script, files('clocks.h', 'scenarios.h', 'scheduler.h', 'tasks.h')],
    )}
  endforeach
endif

# ThreadSanitizer cannot share a program with the sanitizers that the build may have.
if cc.links('int main(void) { return 0; }', args: '-fsanitize=thread', name: 'ThreadSanitizer')
  products += {'THREADS': custom_target(
    input: [files('threads.c'), recorder_linux_sources],
    output: 'threads',
    command: [cc.cmd_array(), '-D_GNU_SOURCE', '-O1', '-g', '-fsanitize=thread', '-pthread',
              '-I', recorder_source, '-I', recorder_source / 'linux', '-o', '@OUTPUT@', '@INPUT@'],
    depends: recorder_lib,
  )}
endif

cxx = find_program('g++', required: false)
if cxx.found()
  products += {'CXX_USER': custom_target(
    input: ['from-cxx.cc', recorder_lib],
    output: 'from-cxx',
    command: [cxx, '-std=c++11', strict, '-I', recorder_source, '-I', recorder_source / 'linux',
              '-fsanitize=' + get_option('b_sanitize').replace('none', 'undefined'),
              '-Wl,-rpath,' + fs.parent(recorder_lib.full_path()), '-o', '@OUTPUT@', '@INPUT@'],
  )}
endif

recorder_env = test_env + {'TKS_TEST_EXAMPLES': meson.project_source_root() / 'data/examples'}
built = []
foreach name, product : products
  recorder_env += {'TKS_TEST_' + name: product.full_path()}
  built += product
endforeach

recorder_test_inc = include_directories('../../src/recorder/cortex-m', '../../src/recorder/example')
on_host = declare_dependency(
  link_with: static_library('tks-fake-port', recorder_core, recorder_frames, recorder_rtos, 'fake-port.c',
    include_directories: recorder_inc,
    dependencies: support_dep.partial_dependency(compile_args: true, includes: true),
  ),
  include_directories: recorder_inc,
)
checks_lib = static_library('tks-recorder-checks', 'checks.c', dependencies: support_dep)
foreach name, needs : {
  'core': on_host,
  'frames': on_host,
  'reader': on_host,
  'rtos': on_host,
  'firmware': elf_dep,
  'linux': recorder_dep,
}
  test('recorder-' + name,
    executable('test-recorder-' + name, name + '.c',
      link_with: checks_lib,
      dependencies: [support_dep, needs],
    ),
    suite: 'recorder',
    protocol: 'tap',
    env: recorder_env,
    depends: [cli, built],
    timeout: 600,
  )
endforeach

executable('recorder-bench', 'bench.c', dependencies: recorder_dep)

# Never built: it tells editors and clang-tidy how these are compiled.
static_library('tks-test-programs', 'clocks.c', 'scenarios.c', 'scheduler.c', 'tasks.c', 'threads.c',
  include_directories: [recorder_test_inc, recorder_linux_inc],
  build_by_default: false,
)
