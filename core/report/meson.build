core_sources += files(
  'causes.c',
  'comparison.c',
  'document.c',
  'field.c',
  'findings.c',
  'metrics.c',
  'page.c',
  'render/html.c',
  'render/json.c',
  'render/text.c',
  'run.c',
  'summary.c',
)
