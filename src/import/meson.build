import_sources = files(
  'cache.c',
  'formats.c',
  'importer.c',
  'input.c',
  'notes.c',
  'options.c',
  'reader.c',
  'source.c',
  'timebase.c',
  'timestamp.c',
)

# Each folder adds its files, and for each `const TksFormat tks_format_NAME` its NAME.
formats = []
foreach folder : ['table', 'tfm', 'kernel', 'chrome', 'perf', 'dump', 'log', 'logic', 'benchmark',
                  'recorder']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

format_table = configure_file(
  input: 'format-table.c.in',
  output: 'format-table.c',
  configuration: {
    'names': 'tks_format_' + ', tks_format_'.join(formats),
    'addresses': '&tks_format_' + ', &tks_format_'.join(formats),
  },
)

import_deps = [store_dep, yajl_dep, elf_dep]
import_lib = static_library('tks-import', import_sources, format_table, dependencies: import_deps)
import_dep = declare_dependency(link_with: import_lib, dependencies: import_deps)
