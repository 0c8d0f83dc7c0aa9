core_sources = files(
  'apart.c',
  'engine-make.c',
  'engine-plan.c',
  'engine.c',
  'forecast.c',
)

subdir('base')
subdir('settings')
subdir('capture')
subdir('summary')
subdir('thinlink')
subdir('backend')
subdir('store')
subdir('analysis')

core_libraries = [gio, json_glib, libarchive, md5, sqlite, xxhash, libm]
core_library = static_library(
  'ltoscope',
  core_sources,
  libcalls,
  include_directories: top_include,
  dependencies: core_libraries,
)
core = declare_dependency(
  link_with: core_library,
  include_directories: top_include,
  dependencies: core_libraries,
)
