core_sources += files(
  'bench.c',
  'candidates.c',
  'journal.c',
  'modes.c',
  'trial.c',
  'tune.c',
  'verdict.c',
)
