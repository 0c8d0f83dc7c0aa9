core_sources += files(
  'callers.c',
  'predict.c',
  'treemap.c',
)
