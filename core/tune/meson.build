core_sources += files(
  'bench.c',
  'candidates.c',
  'hazards.c',
  'journal.c',
  'modes.c',
  'score.c',
  'trial.c',
  'tune.c',
  'verdict.c',
)
