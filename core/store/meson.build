core_sources += files(
  'decision-list.c',
  'load-run.c',
  'outcomes.c',
  'save-run.c',
  'sizes.c',
  'store.c',
  'tables/builder.c',
  'tables/inline-rows.c',
  'tables/save-module.c',
  'tables/schema.c',
  'tables/shares.c',
  'tables/size-rows.c',
  'tables/sql.c',
  'tables/writer.c',
  'targets.c',
)
core_sources += import('gnome').compile_resources(
  'resources',
  'tables/schema.gresource.xml',
  source_dir: 'tables',
  c_name: 'lts_schema',
  extra_args: ['--internal'],
)
