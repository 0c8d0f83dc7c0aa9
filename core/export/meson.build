core_sources += files(
  'decision-csv.c',
  'link-flags.c',
  'plans-flags.c',
  'plans-folder.c',
  'plans-link.c',
  'trace.c',
)
