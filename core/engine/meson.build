core_sources += files(
  'engine.c',
  'forecast.c',
  'make.c',
  'override-names.c',
  'plan.c',
  'subprocess.c',
)
