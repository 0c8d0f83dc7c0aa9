core_sources += files(
  'cache.c',
)
