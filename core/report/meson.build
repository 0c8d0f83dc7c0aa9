core_sources += files(
  'document.c',
  'field.c',
  'html.c',
  'json.c',
  'page.c',
  'text.c',
)
