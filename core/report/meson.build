core_sources += files(
  'html.c',
  'page.c',
)
