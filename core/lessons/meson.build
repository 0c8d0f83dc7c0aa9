core_sources += files(
  'claim.c',
  'demo.c',
  'exercise.c',
  'lesson.c',
  'toy.c',
)
