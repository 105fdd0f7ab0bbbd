ctf_decoder = executable('tickscope-ctf', 'main.c', 'output.c', 'source.c',
  dependencies: [store_dep, babeltrace_dep],
  install: true,
  install_dir: get_option('libexecdir') / 'tickscope',
)
