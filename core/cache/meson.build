core_sources += files(
  'cache.c',
  'packs.c',
  'versions.c',
)
