/* Commands on a workspace with several links, when --target names none of them. */
#pragma once

#include "app/cli/cli.h"

typedef gboolean (*LtsCliFunc)(LtsCli *cli, GError **error);

/* Sets `whole` to the run that `text` names if that covers several links, or else to NULL. */
gboolean lts_cli_find_whole(LtsCli *cli, const char *text, LtsRunInfo **whole, GError **error);

/* Runs `func` narrowed to each of `names`, with what it prints as an item of `list`. Returns, for
 * each name, a GError or NULL. */
GPtrArray *lts_cli_collect(LtsCli *cli, GStrv names, LtsDoc *list, LtsCliFunc func);
/* Fails with all of those errors. */
gboolean lts_cli_join_failures(GStrv names, GPtrArray *failures, GError **error);

/* Both run `func` and print its results: for each link of the run, and for each recorded link. */
gboolean lts_cli_for_each_part(LtsCli *cli, const char *run, LtsCliFunc func, GError **error);
gboolean lts_cli_for_each_target(LtsCli *cli, LtsCliFunc func, GError **error);

/* Prints the sizes of a run of a project. */
gboolean lts_cli_print_whole(const LtsCli *cli, const LtsRunInfo *whole, GError **error);
