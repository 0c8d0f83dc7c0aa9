/* `ltoscope delete`: removes runs, and gives their space back. */
#include "core/store/delete.h"
#include "app/cli/commands.h"
#include "app/cli/workspace.h"

static void print_result(const LtsCli *cli, const GArray *ids, guint64 freed) {
  g_autoptr(JsonArray) array = json_array_new();
  for (guint i = 0; i < ids->len; i++)
    json_array_add_int_element(array, g_array_index(ids, gint64, i));
  g_autoptr(LtsDoc) doc = lts_doc_say(
      NULL, NULL,
      lts_plural("Deleted {deleted} run; the workspace is {freed_bytes} smaller.",
                 "Deleted {deleted} runs; the workspace is {freed_bytes} smaller.", ids->len),
      lts_figure("deleted", ids->len, lts_format_count(ids->len).text,
                 json_node_init_array(json_node_alloc(), array)),
      lts_bytes("freed_bytes", (gint64)freed));
  lts_cli_print_document(cli, doc);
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
