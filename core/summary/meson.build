core_sources += files(
  'binding.c',
  'devirtualize.c',
  'index.c',
  'labels.c',
  'module.c',
  'names/find.c',
  'names/names.c',
  'namesakes.c',
  'read-bitcode.c',
  'resolutions.c',
  'summary.c',
  'symbols.c',
)
