/* ltoscope export objects FOLDER: a run's native objects, one for each backend. */
#include "app/cli/commands/export.h"
#include "app/cli/workspace.h"
#include "core/export/inputs.h"
#include "core/export/objects.h"

gboolean lts_cli_export_objects(LtsCli *cli, GError **error) {
  g_autofree char *number = NULL;
  const GOptionEntry entries[] = {LTS_RUN_OPTION(&number), G_OPTION_ENTRY_NULL};
  if (!lts_cli_parse(cli, entries, 2, 2, error))
    return FALSE;
  g_autoptr(LtsStore) store = NULL;
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, number, &store, error);
  if (!run)
    return FALSE;
  const char *folder = cli->arguments[1];
  g_auto(GStrv) inputs = lts_export_dup_input_paths(store, run);
  if (!lts_objects_export(run, folder, inputs, error))
    return FALSE;
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_int(json, "run", run->info->id);
  lts_json_begin_array(json, "objects");
  guint count = 0;
  for (LtsModuleId module = 0; module < run->link->index->n_modules; module++) {
    g_autofree char *name = lts_objects_dup_name(run, module);
    if (!name)
      continue;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "module", run->link->index->modules[module].module->name);
    lts_json_add_text(json, "path", path);
    json_builder_end_object(json);
    count++;
  }
  json_builder_end_object(json_builder_end_array(json));
  if (cli->json)
    lts_cli_print_json(json);
  else
    lts_cli_print(lts_plural("Wrote %u object to %s.\n", "Wrote %u objects to %s.\n", count), count,
                  folder);
  return TRUE;
}
