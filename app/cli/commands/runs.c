/* `ltoscope runs`: the workspace's history. */
#include "app/cli/commands.h"
#include "app/cli/table.h"
#include "app/cli/workspace.h"
#include "core/base/format.h"

#include <string.h>

static char *describe(const LtsRunInfo *info) {
  g_autofree char *settings = lts_settings_format(info->settings);
  GString *text = g_string_new(*settings ? settings : _("defaults"));
  if (info->label)
    g_string_append_printf(text, _("  “%s”"), info->label);
  if (info->commit)
    g_string_append_printf(text, "  @%.10s", info->commit);
  if (info->status == LTS_RUN_FAILED)
    g_string_append_printf(text, "  (%.*s)", (int)strcspn(info->message, "\n"), info->message);
  return g_string_free(text, FALSE);
}

static void add_row(LtsTable *table, const LtsRunInfo *info) {
  g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, info->id);
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(info->started);
  g_autofree char *started = time ? g_date_time_format(time, "%F %R") : NULL;
  g_autofree char *details = describe(info);
  const char *mode = lts_mode_get_name(info->settings->mode);
  if (info->status != LTS_RUN_DONE) {
    const char *status = info->status == LTS_RUN_FAILED ? _("failed") : _("running");
    lts_table_add_row(table, id, started, mode, status, "", "", "", "", details);
    return;
  }
  g_autofree char *reused = g_strdup_printf("%u/%u", info->n_reused, info->n_modules);
  lts_table_add_row(table, id, started, mode, lts_format_count((gint64)info->text_bytes).text,
                    lts_format_count((gint64)info->data_bytes).text,
                    lts_format_count((gint64)info->bss_bytes).text,
                    lts_format_seconds(info->usage.wall_seconds).text, reused, details);
}

static void print_json(const GPtrArray *runs) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_array(json, NULL);
  for (guint i = 0; i < runs->len; i++) {
    lts_json_begin_object(json, NULL);
    lts_cli_add_run_json(json, runs->pdata[i]);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  lts_cli_print_json(json);
}

static void print_table(const GPtrArray *runs) {
  g_autoptr(LtsTable) table = lts_table_new("rllrrrrrl");
  lts_table_add_row(table, _("Run"), _("Started"), _("Mode"), "text", "data", "bss", _("Time"),
                    _("Reused"), _("Settings"));
  for (guint i = 0; i < runs->len; i++)
    add_row(table, runs->pdata[i]);
  lts_table_print(table, "");
}

static gboolean run(LtsCli *cli, GError **error) {
  if (!lts_cli_parse(cli, NULL, 0, 0, error))
    return FALSE;
  g_autoptr(LtsStore) store = lts_cli_open_store(cli, error);
  g_autoptr(GPtrArray) runs = store ? lts_store_list_runs(store, error) : NULL;
  if (!runs)
    return FALSE;
  if (cli->json)
    print_json(runs);
  else if (runs->len > 0)
    print_table(runs);
  else
    lts_cli_note(_("There is no run yet; make one with “ltoscope build”."));
  return TRUE;
}

const LtsCommand lts_command_runs = {"runs", "", N_("List the workspace's runs"), run};
