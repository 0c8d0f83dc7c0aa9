worker_sources = files(
  'compile.c',
  'demangle.c',
  'fingerprint.c',
  'job-files.c',
  'listing.c',
  'llvm.c',
  'main.c',
  'passes.c',
  'recorder.c',
)
worker_libraries = [
  bridge,
  core,
]
