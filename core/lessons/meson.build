core_sources += files(
  'claim.c',
  'exercise.c',
  'lesson.c',
)
