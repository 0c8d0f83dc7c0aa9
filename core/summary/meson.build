core_sources += files(
  'binding.c',
  'index.c',
  'module.c',
  'namesakes.c',
  'read-bitcode.c',
  'read-records.c',
  'summary.c',
  'symbols.c',
)
