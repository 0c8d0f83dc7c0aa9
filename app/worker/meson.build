worker_sources = files(
  'backend/canonical.c',
  'backend/compile.c',
  'backend/fingerprint.c',
  'backend/listing.c',
  'backend/orderings.c',
  'backend/passes.c',
  'backend/reads.c',
  'backend/recorder.c',
  'code/code-log.c',
  'code/loop-bodies.c',
  'code/trees.c',
  'inline/chains.c',
  'inline/conflicts.c',
  'inline/decisions.c',
  'inline/remains.c',
  'inline/remarks.c',
  'inline/weighing.c',
  'inspect/costs.c',
  'inspect/demangle.c',
  'inspect/dispatch.c',
  'inspect/facts.c',
  'inspect/interface.c',
  'inspect/layout.c',
  'inspect/loops.c',
  'inspect/metadata.c',
  'inspect/sites.c',
  'inspect/trial-memory.c',
  'inspect/trial-values.c',
  'inspect/trials.c',
  'inspect/vtables.c',
  'llvm/helpers.c',
  'main.c',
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
