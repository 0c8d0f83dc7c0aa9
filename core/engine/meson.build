core_sources += files(
  'dropped.c',
  'engine.c',
  'failure.c',
  'forecast.c',
  'full-lto.c',
  'link.c',
  'make.c',
  'override-names.c',
  'plan.c',
  'project.c',
  'subprocess.c',
  'turns.c',
)
