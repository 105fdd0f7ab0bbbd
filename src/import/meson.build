import_sources = files(
  'cache.c',
  'format-table.c',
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

# Each folder adds its own sources.
subdir('benchmark')
subdir('chrome')
subdir('dump')
subdir('kernel')
subdir('log')
subdir('logic')
subdir('perf')
subdir('recorder')
subdir('table')
subdir('tfm')

import_deps = [store_dep, yajl_dep, elf_dep]
import_lib = static_library('tks-import', import_sources, dependencies: import_deps)
import_dep = declare_dependency(link_with: import_lib, dependencies: import_deps)
