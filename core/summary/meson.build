core_sources += files(
  'binding.c',
  'index.c',
  'module.c',
  'names/find.c',
  'names/names.c',
  'namesakes.c',
  'read-bitcode.c',
  'summary.c',
  'symbols.c',
)
