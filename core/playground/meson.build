core_sources += files(
  'commands.c',
  'compile.c',
  'diagnostics.c',
  'playground.c',
  'rebuild.c',
  'source-set.c',
)
