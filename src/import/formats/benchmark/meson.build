import_sources += files(
  'acl-layout.c',
  'acl.c',
  'averages.c',
  'cyclictest.c',
  'ittiam.c',
)
