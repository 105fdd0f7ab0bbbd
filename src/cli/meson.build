cli_sources = files(
  'arguments.c',
  'command.c',
  'figures.c',
  'json.c',
  'latency-table.c',
  'main.c',
  'table.c',
  'terminal.c',
)

commands = []
foreach name : ['import', 'info', 'records', 'bins', 'latency', 'counters', 'plot', 'explain',
                'compare', 'check', 'report', 'export', 'sql']
  if fs.exists('commands' / name + '.c')
    commands += name
    cli_sources += files('commands' / name + '.c')
  endif
endforeach
if fs.exists('answers/meson.build')
  subdir('answers')
endif

command_table = configure_file(
  input: 'command-table.c.in',
  output: 'command-table.c',
  configuration: {
    'names': 'tks_command_' + ', tks_command_'.join(commands),
    'addresses': '&tks_command_' + ', &tks_command_'.join(commands),
  },
)

cli = executable('tickscope-cli', cli_sources, command_table, dependencies: plot_dep, install: true)
