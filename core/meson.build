core_sources = []

# In the order of the data: a folder includes only from those before it.
subdir('base')
subdir('cache')
subdir('settings')
subdir('formats')
subdir('capture')
subdir('summary')
subdir('thinlink')
subdir('backend')
subdir('store')
subdir('engine')
subdir('analysis')
subdir('export')
subdir('tune')
subdir('playground')
subdir('lessons')
subdir('report')

core_libraries = [gio, iberty, json_glib, libarchive, md5, sqlite, xxhash, libm]
core_library = static_library(
  'ltoscope',
  core_sources,
  libcalls,
  revision,
  include_directories: top_include,
  dependencies: core_libraries,
)
core = declare_dependency(
  link_with: core_library,
  include_directories: top_include,
  dependencies: core_libraries,
)
