core_sources += files(
  'knobs.c',
  'settings.c',
)
