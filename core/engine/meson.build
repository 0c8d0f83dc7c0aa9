core_sources += files(
  'engine.c',
  'forecast.c',
  'make.c',
  'plan.c',
  'subprocess.c',
)
