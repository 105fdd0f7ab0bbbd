store_sources = files(
  'catalog-codec.c',
  'catalog.c',
  'chunk-fields.c',
  'chunk.c',
  'codec.c',
  'database.c',
  'field-columns.c',
  'fields.c',
  'routing.c',
  'sources.c',
  'tile.c',
)

subdir('growing')
subdir('read')
subdir('write')

store_deps = [base_dep, sqlite_dep, deflate_dep, zstd_dep]
store_lib = static_library('tks-store', store_sources, dependencies: store_deps)
store_dep = declare_dependency(link_with: store_lib, dependencies: store_deps)
