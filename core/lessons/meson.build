core_sources += files(
  'claim.c',
  'demo.c',
  'example.c',
  'exercise.c',
  'lesson.c',
)
