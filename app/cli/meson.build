cli_sources = files(
  'cli.c',
  'main.c',
  'cmd-cache.c',
  'cmd-record.c',
  'table.c',
  'quantity.c',
)
