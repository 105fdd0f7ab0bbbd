import_sources = files(
  'cache.c',
  'foreign-formats.c',
  'format-table.c',
  'formats.c',
  'importer.c',
  'pass.c',
)

subdir('c-header')
subdir('capture')
subdir('formats')
subdir('io')
subdir('linux')
subdir('memory')
subdir('reader')
subdir('text')
subdir('trackers')

import_deps = [store_dep, zlib_dep, yajl_dep, elf_dep, zip_dep]
import_lib = static_library('tks-import', import_sources, dependencies: import_deps)
import_dep = declare_dependency(link_with: import_lib, dependencies: import_deps)
