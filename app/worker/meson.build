worker_sources = files(
  'callee-facts.c',
  'canonical.c',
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
  'rivals.c',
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
# A sanitizer brings its own heap.
if get_option('b_sanitize') == 'none'
  worker_sources += files('heap.c')
endif
