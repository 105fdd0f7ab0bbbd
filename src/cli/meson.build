cli_sources = files(
  'arguments.c',
  'command-table.c',
  'command.c',
  'figures.c',
  'json.c',
  'latency-table.c',
  'main.c',
  'table.c',
  'terminal.c',
)

cli_sources += files(
  'commands/bins.c',
  'commands/check.c',
  'commands/compare.c',
  'commands/counters.c',
  'commands/explain.c',
  'commands/export.c',
  'commands/import.c',
  'commands/info.c',
  'commands/latency.c',
  'commands/plot.c',
  'commands/records.c',
  'commands/report.c',
  'commands/sql.c',
)
subdir('answers')

cli = executable('tickscope-cli', cli_sources, dependencies: plot_dep, install: true)
