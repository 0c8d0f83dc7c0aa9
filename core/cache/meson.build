core_sources += files(
  'cache.c',
  'scratch.c',
  'upkeep.c',
)
