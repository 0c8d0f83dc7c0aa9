/* ltoscope export graph FILE: the neighbourhood of a function or a module as SVG, PNG or DOT. */
#include "app/cli/commands/export.h"
#include "app/cli/workspace.h"
#include "core/analysis/graph/layout.h"

#define MOST_DEPTH 10

static gboolean find_focus(const LtsScene *scene, const char *function, const char *module,
                           LtsGraphRequest *request, GError **error) {
  if (function)
    return (request->focus = lts_names_find_symbol(scene->names, function, error)) != LTS_NONE;
  return !module ||
         (request->module = lts_names_find_module(scene->names, module, error)) != LTS_NONE;
}

gboolean lts_cli_export_graph(LtsCli *cli, GError **error) {
  g_autofree char *number = NULL;
  g_autofree char *function = NULL;
  g_autofree char *module = NULL;
  int depth = 1;
  LtsGraphRequest request = {LTS_NONE, LTS_NONE, LTS_NONE};
  const GOptionEntry entries[] = {
      LTS_RUN_OPTION(&number),
      {"function", 0, 0, G_OPTION_ARG_FILENAME, &function,
       N_("The calls around this function, instead of the modules"), N_("NAME")},
      {"module", 0, 0, G_OPTION_ARG_FILENAME, &module, N_("The modules around this one"),
       N_("NAME")},
      {"depth", 0, 0, G_OPTION_ARG_INT, &depth, N_("How many steps from it (default: 1)"), N_("N")},
      {"references", 0, 0, G_OPTION_ARG_NONE, &request.with_references,
       N_("Follow references as well as calls"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 2, 2, error))
    return FALSE;
  if (function && module)
    return lts_fail(error, LTS_ERROR_USAGE, _("give either --function or --module"));
  if (depth < 1 || depth > MOST_DEPTH)
    return lts_fail(error, LTS_ERROR_USAGE, _("--depth takes a number from 1 to %d"), MOST_DEPTH);
  request.depth = (guint)depth;
  g_autoptr(LtsStore) store = lts_cli_open_store(cli, error);
  gint64 run;
  g_autoptr(LtsScene) scene = store && lts_cli_find_run(store, number, &run, error)
                                  ? lts_scene_load(store, run, error)
                                  : NULL;
  if (!scene || !find_focus(scene, function, module, &request, error))
    return FALSE;
  g_autoptr(LtsGraph) graph = lts_graph_new_neighbourhood(scene, store, &request, error);
  g_autoptr(GBytes) picture =
      graph ? lts_graph_render(graph, cli->arguments[1], cli->cancellable, error) : NULL;
  if (picture && graph->n_left_out)
    lts_cli_note(_("Pairs of modules with few imports are left out (%u); choose a part with "
                   "--module or --function."),
                 graph->n_left_out);
  return picture && lts_cli_write_export(cli, store, scene->run, g_bytes_get_data(picture, NULL),
                                         g_bytes_get_size(picture), error);
}
