project(
  'ltoscope',
  'c',
  'cpp',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'cpp_std=c++17', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  '-Wformat=2',
  '-Wno-format-nonliteral',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wvla',
  language: 'c',
)

gio = dependency('gio-unix-2.0', version: '>= 2.74')
json_glib = dependency('json-glib-1.0')
libarchive = dependency('libarchive')
iberty = meson.get_compiler('c').find_library('iberty', has_headers: 'libiberty/demangle.h')
sqlite = dependency('sqlite3')
md5 = dependency('libmd')
xxhash = dependency('libxxhash')
libm = cc.find_library('m')
llvm_config = find_program('llvm-config-22')

prefix = get_option('prefix')
pkglibexecdir = get_option('libexecdir') / 'ltoscope'
pkgdatadir = get_option('datadir') / 'ltoscope'

config = configuration_data()
config.set_quoted('GETTEXT_PACKAGE', 'ltoscope')
config.set_quoted('LTS_VERSION', meson.project_version())
config.set_quoted('LTS_LLVM_VERSION', run_command(llvm_config, '--version', check: true).stdout().strip())
config.set_quoted('LTS_LLVM_BINDIR', run_command(llvm_config, '--bindir', check: true).stdout().strip())
config.set_quoted('LTS_LIBEXECDIR', pkglibexecdir)
config.set_quoted('LTS_DATADIR', pkgdatadir)
config.set_quoted('LTS_LOCALEDIR', get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

top_include = include_directories('.')

subdir('app/worker/llvm')
# Like config.h, a fact about the toolchain.
libcalls = custom_target(output: 'libcalls.inc', command: list_libcalls, capture: true)

revision = custom_target(
  output: 'revision.h',
  depfile: 'revision.d',
  command: [find_program('app/worker/revision'), '@OUTPUT@', '@DEPFILE@'],
)

subdir('core')
subdir('ui')
subdir('app')
subdir('data')
subdir('po')
install_subdir('docs', install_dir: get_option('datadir') / 'doc/ltoscope', strip_directory: true)
if get_option('tests')
  subdir('tests')
endif

# Marks the build folder for core/base/paths.c.
run_command('ln', '-sfn', meson.project_source_root() / 'data',
            meson.project_build_root() / 'ltoscope-uninstalled', check: true)
