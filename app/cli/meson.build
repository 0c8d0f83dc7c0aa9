cli_sources = files(
  'cli.c',
  'main.c',
  'cmd-cache.c',
  'table.c',
)
