fuzz_lib = static_library('tks-fuzz',
  'companions.c',
  'entry.c',
  'exercise.c',
  'folder.c',
  'frames.c',
  'profile.c',
  'recording.c',
  'seeds.c',
  'targets.c',
  c_args: support_args,
  include_directories: test_inc,
  dependencies: plot_dep,
)
fuzz_dep = declare_dependency(
  link_with: fuzz_lib,
  include_directories: test_inc,
  dependencies: plot_dep,
)

executable('fuzz-seed', 'write-corpus.c', dependencies: fuzz_dep)

# run.sh asks for it by name, in a build of its own.
if cc.get_id() == 'clang'
  executable('fuzz',
    link_whole: fuzz_lib,
    link_args: '-fsanitize=fuzzer',
    dependencies: plot_dep,
    build_by_default: false,
  )
endif

unit_tests += {'suite': 'fuzz', 'name': 'replay', 'sources': files('replay.c'),
               'dependencies': fuzz_dep}
