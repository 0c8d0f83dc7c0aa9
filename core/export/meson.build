core_sources += files(
  'decision-csv.c',
  'inputs.c',
  'link-flags.c',
  'objects.c',
  'own-link.c',
  'plans-flags.c',
  'plans-folder.c',
  'plans-link.c',
  'replay.c',
)
