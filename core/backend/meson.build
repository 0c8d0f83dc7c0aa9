core_sources += files(
  'elf-difference.c',
)
