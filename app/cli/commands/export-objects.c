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
  g_autoptr(LtsDoc) doc = lts_doc_section(NULL, NULL, NULL, lts_id("run", run->info->id));
  LtsDoc *objects = lts_doc_list(doc, "objects", NULL);
  for (LtsModuleId module = 0; module < run->link->index->n_modules; module++) {
    g_autofree char *name = lts_objects_dup_name(run, module);
    if (!name)
      continue;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    lts_doc_item(objects, NULL, lts_module("module", run->link->index, module),
                 lts_code("path", path));
  }
  guint count = objects->children->len;
  lts_doc_say(doc, NULL, lts_plural("Wrote {} object to {}.", "Wrote {} objects to {}.", count),
              lts_count(NULL, count), lts_code(NULL, folder));
  lts_cli_print_document(cli, doc);
  return TRUE;
}
