core_sources += files(
  'engine.c',
  'forecast.c',
  'link.c',
  'make.c',
  'override-names.c',
  'plan.c',
  'subprocess.c',
)
