core_sources += files(
  'document.c',
  'field.c',
  'html.c',
  'page.c',
  'render/json.c',
  'render/text.c',
  'run.c',
)
