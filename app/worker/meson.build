worker_sources = files(
  'compile.c',
  'costs.c',
  'demangle.c',
  'facts.c',
  'fingerprint.c',
  'job-files.c',
  'listing.c',
  'llvm.c',
  'loops.c',
  'main.c',
  'passes.c',
  'recorder.c',
  'sites.c',
  'profile-marks.c',
  'layout.c',
  'locate.c',
)
worker_libraries = [
  bridge,
  core,
  dependency('libgvc'),
]
