core_sources += files(
  'knobs.c',
  'link-options.c',
  'settings.c',
)
