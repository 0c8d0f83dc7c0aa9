/* The kinds of `export`, one file each. A kind parses its own options, with two arguments: the kind
 * and the path. */
#pragma once

#include "app/cli/cli.h"

#define LTS_RUN_OPTION(text) \
  {"run", 0, 0, G_OPTION_ARG_STRING, text, N_("The run (default: the latest)"), N_("RUN")}

gboolean lts_cli_export_objects(LtsCli *cli, GError **error);
