/* `ltoscope delete`: removes runs, and gives their space back. */
#include "app/cli/cli.h"
#include "core/store/save-run.h"

static gboolean run(LtsCli *cli, GError **error) {
  if (cli->target)
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("a run is deleted with all of its links, so leave out --target"));
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
  g_array_set_size(ids, g_strv_length(cli->arguments));
  for (guint i = 0; i < ids->len; i++)
    if (!lts_cli_find_run(cli, cli->arguments[i], &g_array_index(ids, gint64, i), error))
      return FALSE;
  guint64 freed;
  if (!lts_store_delete_runs(cli->store, ids, &freed, error))
    return FALSE;
  g_autoptr(JsonArray) array = json_array_new();
  for (guint i = 0; i < ids->len; i++)
    json_array_add_int_element(array, g_array_index(ids, gint64, i));
  LtsDoc *doc = lts_doc_say(
      NULL, NULL,
      lts_plural("Deleted {deleted} run; the workspace is {freed_bytes} smaller.",
                 "Deleted {deleted} runs; the workspace is {freed_bytes} smaller.", ids->len),
      lts_figure("deleted", ids->len, lts_format_count(ids->len).text,
                 json_node_init_array(json_node_alloc(), array)),
      lts_bytes("freed_bytes", (gint64)freed));
  return lts_cli_print(cli, doc);
}

const LtsCommand lts_command_delete = {"delete", "RUN…", N_("Delete runs and free their space"),
                                       run};
