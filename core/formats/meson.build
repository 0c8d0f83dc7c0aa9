core_sources += files(
  'archive.c',
  'bitstream.c',
  'elf-difference.c',
  'elf-names.c',
  'elf.c',
  'guid.c',
  'name-forms.c',
  'profile-file.c',
)
