/* `ltoscope delete`: removes runs, and gives their space back. */
#include "core/store/delete.h"
#include "app/cli/commands.h"
#include "app/cli/workspace.h"
#include "core/base/format.h"

static void print_result(const LtsCli *cli, const GArray *ids, guint64 freed) {
  if (!cli->json) {
    lts_cli_print(lts_plural("Deleted %u run; the workspace is %s smaller.\n",
                             "Deleted %u runs; the workspace is %s smaller.\n", ids->len),
                  ids->len, lts_format_bytes(freed).text);
    return;
  }
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_begin_array(json, "deleted");
  for (guint i = 0; i < ids->len; i++)
    lts_json_add_int(json, NULL, g_array_index(ids, gint64, i));
  json_builder_end_array(json);
  lts_json_add_int(json, "freed_bytes", (gint64)freed);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}

static gboolean run(LtsCli *cli, GError **error) {
  if (!lts_cli_parse(cli, NULL, 1, G_MAXUINT, error))
    return FALSE;
  g_autoptr(LtsStore) store = lts_cli_open_store(cli, error);
  if (!store)
    return FALSE;
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (GStrv word = cli->arguments; *word; word++) {
    gint64 id;
    if (!lts_cli_find_run(store, *word, &id, error))
      return FALSE;
    g_array_append_val(ids, id);
  }
  guint64 freed;
  if (!lts_store_delete_runs(store, ids, &freed, error))
    return FALSE;
  print_result(cli, ids, freed);
  return TRUE;
}

const LtsCommand lts_command_delete = {"delete", "RUN…", N_("Delete runs and free their space"),
                                       run};
