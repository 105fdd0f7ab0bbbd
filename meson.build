project('tickscope', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=3', 'debug=true'],
)

cc = meson.get_compiler('c')
fs = import('fs')
gnome = import('gnome')
i18n = import('i18n')

app_id = 'org.tickscope.Tickscope'
package_data_dir = get_option('prefix') / get_option('datadir') / 'tickscope'

# Debian 12's versions are both the oldest supported and the newest whose API is used.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wstrict-prototypes',
    '-Wold-style-definition',
    '-Wpointer-arith',
    '-Wwrite-strings',
    '-Wundef',
    '-Wvla',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

math_dep = cc.find_library('m', required: false)
glib_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
sqlite_dep = dependency('sqlite3', version: '>= 3.40', include_type: 'system')
zlib_dep = dependency('zlib', include_type: 'system')
deflate_dep = dependency('libdeflate', include_type: 'system') # for its fast CRC-32
zstd_dep = dependency('libzstd', include_type: 'system')
yajl_dep = dependency('yajl', include_type: 'system')
zip_dep = dependency('libzip', include_type: 'system')
elf_dep = dependency('libelf', include_type: 'system')
traceevent_dep = dependency('libtraceevent', include_type: 'system')
seccomp_dep = dependency('libseccomp')
demangle_dep = cc.find_library('stdc++')
babeltrace_dep = dependency('babeltrace2', include_type: 'system')
pango_dep = dependency('pangocairo', include_type: 'system')
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', include_type: 'system')

subdir('ui')
subdir('data')
subdir('src/recorder')
subdir('src')
subdir('po')
subdir('data/package')
subdir('tests')
