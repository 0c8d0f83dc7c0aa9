/* The kinds of `export`, one file each. A kind parses its own options, with two arguments: the kind
 * and the path. */
#pragma once

#include "app/cli/cli.h"
#include "core/store/run.h"

/* Writes an export that is one file, and says so. The path `-` is standard output. */
gboolean lts_cli_write_export(const LtsCli *cli, LtsStore *store, const LtsRun *run,
                              const char *data, gsize size, GError **error);

gboolean lts_cli_export_objects(LtsCli *cli, GError **error);
gboolean lts_cli_export_plans(LtsCli *cli, GError **error);
gboolean lts_cli_export_graph(LtsCli *cli, GError **error);
gboolean lts_cli_export_trace(LtsCli *cli, GError **error);
gboolean lts_cli_export_report(LtsCli *cli, GError **error);
