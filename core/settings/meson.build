core_sources += files(
  'flags.c',
  'knobs.c',
  'settings.c',
)
