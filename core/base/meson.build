core_sources += files(
  'error.c',
  'hash.c',
  'json.c',
  'parallel.c',
  'paths.c',
  'process.c',
  'usage.c',
)
