/* ltoscope export objects FOLDER: a run's native objects, one for each backend. */
#include "app/cli/commands/export.h"
#include "app/cli/workspace.h"
#include "core/analysis/graph/scene.h"
#include "core/backend/link/deliver.h"

#include <string.h>

#define MAX_NAME_BYTES 200

/* `src/libgit.a(strbuf.o)` as the 7th of 300 modules is `007-strbuf.o`: the number keeps namesakes
 * apart, and makes the files sort in link order. */
static char *name_object(const LtsIndex *index, LtsModuleId module) {
  g_autofree char *name = lts_module_name_shorten(index->modules[module].module->name);
  g_autofree char *count = g_strdup_printf("%u", index->n_modules);
  gboolean suffixed = g_str_has_suffix(name, ".o") && strlen(name) <= MAX_NAME_BYTES;
  return g_strdup_printf("%0*u-%.*s%s", (int)strlen(count), module + 1, MAX_NAME_BYTES, name,
                         suffixed ? "" : ".o");
}

static gboolean write_objects(const LtsRun *run, const char *folder, JsonBuilder *json,
                              guint *count, GError **error) {
  const LtsIndex *index = run->link->index;
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  if (!cache || (g_mkdir_with_parents(folder, 0777) != 0 && !lts_fail_errno(error, folder)))
    return FALSE;
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    if (run->backends[module].leader != module || !lts_index_has_backend(index, module))
      continue;
    g_autofree char *name = name_object(index, module);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!lts_deliver_file(cache, run->backends[module].object, path, 0666, error))
      return FALSE;
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "module", index->modules[module].module->name);
    lts_json_add_text(json, "path", path);
    json_builder_end_object(json);
    (*count)++;
  }
  return TRUE;
}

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
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_int(json, "run", run->info->id);
  lts_json_begin_array(json, "objects");
  guint count = 0;
  if (!write_objects(run, folder, json, &count, error))
    return FALSE;
  json_builder_end_object(json_builder_end_array(json));
  if (cli->json)
    lts_cli_print_json(json);
  else
    lts_cli_print(lts_plural("Wrote %u object to %s.\n", "Wrote %u objects to %s.\n", count), count,
                  folder);
  return TRUE;
}
