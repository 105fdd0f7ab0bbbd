import_sources = files(
  'cache.c',
  'fields.c',
  'format-table.c',
  'formats.c',
  'importer.c',
  'input.c',
  'json-stream.c',
  'notes.c',
  'options.c',
  'reader.c',
  'shared-names.c',
  'source.c',
  'thread-lanes.c',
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
subdir('names')
subdir('perf')
subdir('recorder')
subdir('table')
subdir('tfm')

import_deps = [store_dep, zlib_dep, yajl_dep, elf_dep]
import_lib = static_library('tks-import', import_sources, dependencies: import_deps)
import_dep = declare_dependency(link_with: import_lib, dependencies: import_deps)
