core_sources += files(
  'compile.c',
  'diagnostics.c',
  'playground.c',
  'source-set.c',
)
