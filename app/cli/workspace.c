#include "app/cli/workspace.h"

#include "core/base/files.h"

/* The usual workspace of the nearest folder above this one that has it, or NULL. */
static char *find_workspace_above(void) {
  g_autoptr(GString) folder = g_string_new("../");
  for (; g_file_test(folder->str, G_FILE_TEST_IS_DIR); g_string_append(folder, "../")) {
    g_autofree char *path = g_strconcat(folder->str, LTS_USUAL_WORKSPACE, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer(&path);
    if (lts_file_is_same(folder->str, "/"))
      break;
  }
  return NULL;
}

LtsStore *lts_cli_open_store(const LtsCli *cli, GError **error) {
  gboolean is_absent = g_str_equal(cli->workspace, LTS_USUAL_WORKSPACE) &&
                       !g_file_test(cli->workspace, G_FILE_TEST_EXISTS);
  /* It may be another program's, so it is not taken unasked. */
  g_autofree char *above = is_absent ? find_workspace_above() : NULL;
  if (!above)
    return lts_store_open(cli->workspace, LTS_STORE_EXISTING, error);
  lts_fail(error, LTS_ERROR_WORKSPACE,
           _("this folder has no workspace; for the one above it, add “-w %s”"), above);
  return NULL;
}

gboolean lts_cli_find_run(LtsStore *store, const char *text, gint64 *id, GError **error) {
  *id = LTS_LATEST_RUN;
  return !text || g_str_equal(text, "latest") || lts_store_find_run(store, text, id, error);
}

LtsRun *lts_cli_load_run(const LtsCli *cli, const char *text, LtsStore **store, GError **error) {
  if (!*store)
    *store = lts_cli_open_store(cli, error);
  gint64 id;
  return *store && lts_cli_find_run(*store, text, &id, error)
             ? lts_store_load_run(*store, id, error)
             : NULL;
}

static void add_if(JsonBuilder *json, const char *name, gboolean known, gint64 value) {
  if (known)
    lts_json_add_int(json, name, value);
  else
    lts_json_add_null(json, name);
}

void lts_cli_add_usage_json(JsonBuilder *json, const LtsUsage *usage) {
  lts_json_add_double(json, "wall_seconds", usage->wall_seconds);
  lts_json_add_double(json, "cpu_seconds", usage->cpu_seconds);
  add_if(json, "peak_rss_bytes", usage->peak_rss_bytes != LTS_UNMEASURED, usage->peak_rss_bytes);
  add_if(json, "instructions", usage->instructions != LTS_UNMEASURED, usage->instructions);
}

void lts_cli_add_run_json(JsonBuilder *json, const LtsRunInfo *info) {
  g_autofree char *settings = lts_settings_format(info->settings);
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(info->started);
  g_autofree char *started = time ? g_date_time_format_iso8601(time) : NULL;
  lts_json_add_int(json, "id", info->id);
  lts_json_add_text(json, "status", lts_run_status_get_name(info->status));
  lts_json_add_text(json, "mode", lts_mode_get_name(info->settings->mode));
  lts_json_add_text(json, "settings", settings);
  lts_json_add_text(json, "label", info->label);
  lts_json_add_text(json, "started", started);
  if (info->status != LTS_RUN_DONE) {
    lts_json_add_text(json, "message", info->message);
    return;
  }
  lts_json_add_text(json, "git_commit", info->commit);
  add_if(json, "repeat_of", info->repeat_of != 0, info->repeat_of);
  lts_json_add_bool(json, "planned_by_lld", info->planned_by_lld);
  lts_json_add_int(json, "jobs", info->jobs);
  lts_json_add_int(json, "modules", info->n_modules);
  lts_json_add_int(json, "reused", info->n_reused);
  lts_json_add_int(json, "text_bytes", (gint64)info->text_bytes);
  lts_json_add_int(json, "data_bytes", (gint64)info->data_bytes);
  lts_json_add_int(json, "bss_bytes", (gint64)info->bss_bytes);
  lts_cli_add_usage_json(json, &info->usage);
}
