/* From a command's arguments to its workspace and its runs. */
#pragma once

#include "app/cli/cli.h"
#include "core/analysis/names/names.h"

// clang-format off
#define LTS_RUN_OPTION(text) \
  {"run", 0, 0, G_OPTION_ARG_STRING, text, N_("The run (default: the latest)"), N_("RUN")}
#define LTS_TRUST_OPTION(flag) \
  {"trust", 0, 0, G_OPTION_ARG_NONE, flag, \
   N_("Run the commands of a workspace from another user or machine"), NULL}
// clang-format on

/* The workspace that -w names, which must exist. */
LtsStore *lts_cli_open_store(const LtsCli *cli, GError **error);

/* Reads RUN: a number, a label or `latest`. NULL, as for an argument left out, is the latest too.
 */
gboolean lts_cli_find_run(LtsStore *store, const char *text, gint64 *id, GError **error);
/* The run that RUN names. If `*store` is NULL it is opened, even if there is no such run. */
LtsRun *lts_cli_load_run(const LtsCli *cli, const char *text, LtsStore **store, GError **error);
