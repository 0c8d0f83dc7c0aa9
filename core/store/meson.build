core_sources += files(
  'backends.c',
  'demangled.c',
  'trust.c',
  'builder.c',
  'delete.c',
  'load-run.c',
  'outcomes.c',
  'recipe.c',
  'run-info.c',
  'save-module.c',
  'save-run.c',
  'schema.c',
  'shares.c',
  'sql.c',
  'store.c',
  'writer.c',
)
core_sources += import('gnome').compile_resources(
  'resources',
  'schema.gresource.xml',
  c_name: 'lts_schema',
  extra_args: ['--internal'],
)
