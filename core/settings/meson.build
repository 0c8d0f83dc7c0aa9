core_sources += files(
  'call-rules.c',
  'knobs.c',
  'link-options.c',
  'settings.c',
)
