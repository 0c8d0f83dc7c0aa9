core_sources += files(
  'error.c',
  'files.c',
  'flat.c',
  'format.c',
  'hash.c',
  'json.c',
  'nearest.c',
  'parallel.c',
  'paths.c',
  'process.c',
  'shell.c',
  'usage.c',
)
