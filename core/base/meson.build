core_sources += files(
  'cache-upkeep.c',
  'cache.c',
  'error.c',
  'hash.c',
  'json.c',
  'nearest.c',
  'parallel.c',
  'paths.c',
  'process.c',
  'scratch.c',
  'shell.c',
  'usage.c',
)
