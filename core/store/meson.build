core_sources += files(
  'decision-list.c',
  'delete.c',
  'load-run.c',
  'outcomes.c',
  'recipe.c',
  'run-info.c',
  'save-run.c',
  'store.c',
  'tables/builder.c',
  'tables/link-hashes.c',
  'tables/save-module.c',
  'tables/schema.c',
  'tables/shares.c',
  'tables/sql.c',
  'tables/writer.c',
)
core_sources += import('gnome').compile_resources(
  'resources',
  'tables/schema.gresource.xml',
  source_dir: 'tables',
  c_name: 'lts_schema',
  extra_args: ['--internal'],
)
