#include "core/report/build/run.h"

#include "core/settings/call-rules.h"

#include <string.h>

LtsDoc *lts_report_usage_data(LtsDoc *node, const LtsUsage *usage) {
  return lts_doc_append(node, NULL, lts_seconds("wall_seconds", usage->wall_seconds),
                        lts_seconds("cpu_seconds", usage->cpu_seconds),
                        lts_bytes("peak_rss_bytes", usage->peak_rss_bytes),
                        lts_measured("instructions", usage->instructions));
}

void lts_report_run_data(LtsDoc *node, const LtsRunInfo *info) {
  g_autofree char *settings = lts_settings_describe(info->settings);
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(info->started);
  g_autofree char *started = time ? g_date_time_format_iso8601(time) : NULL;
  lts_doc_data(
      node, lts_id("id", info->id), lts_text("status", lts_run_status_get_name(info->status)),
      lts_text("mode", lts_mode_get_name(info->settings->mode)), lts_text("settings", settings),
      lts_text("label", info->label), lts_text("started", started));
  if (info->status != LTS_RUN_DONE) {
    lts_doc_data(node, lts_text("message", info->message));
    return;
  }
  lts_doc_data(node, lts_text("git_commit", info->commit),
               lts_measured("repeat_of", info->repeat_of ? info->repeat_of : -1),
               lts_flag("planned_by_lld", info->planned_by_lld), lts_count("jobs", info->jobs),
               lts_count("modules", info->n_modules), lts_count("reused", info->n_reused),
               lts_count("text_bytes", (gint64)info->text_bytes),
               lts_count("data_bytes", (gint64)info->data_bytes),
               lts_count("bss_bytes", (gint64)info->bss_bytes),
               lts_measured("bss_padding_bytes",
                            lts_run_info_has_sizes(info) ? (gint64)info->bss_padding : -1));
  lts_report_usage_data(node, &info->usage);
}

static void add_run(LtsDoc *table, const LtsRunInfo *info) {
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(info->started);
  g_autofree char *started = time ? g_date_time_format(time, "%F %R") : NULL;
  g_autofree char *commit = g_strndup(info->commit, 10);
  g_autofree char *reused = g_strdup_printf("%u/%u", info->n_reused, info->n_modules);
  LtsDoc *row = lts_doc_row(table, lts_id(NULL, info->id), lts_code(NULL, started),
                            lts_text(NULL, info->label), lts_code(NULL, commit));
  if (info->status == LTS_RUN_DONE)
    lts_doc_append(row, NULL, lts_count(NULL, (gint64)info->text_bytes),
                   lts_count(NULL, (gint64)info->data_bytes),
                   lts_count(NULL, lts_run_info_get_bss(info)),
                   lts_seconds(NULL, info->usage.wall_seconds),
                   lts_figure(NULL, info->n_reused, reused, NULL));
  else
    lts_doc_append(row, NULL,
                   lts_text(NULL, info->status == LTS_RUN_FAILED ? _("failed") : _("running")),
                   lts_missing(NULL), lts_missing(NULL), lts_missing(NULL), lts_missing(NULL));
  g_autofree char *settings = lts_settings_describe(info->settings);
  g_autofree char *words = g_strjoin(" ", lts_mode_get_name(info->settings->mode), settings, NULL);
  lts_doc_append(row, NULL, lts_text(NULL, g_strchomp(words)));
  lts_report_run_data(row, info);
  if (info->status == LTS_RUN_FAILED) {
    g_autofree char *cause = lts_run_info_dup_cause(info);
    lts_doc_say(row, NULL, "{}", lts_text(NULL, cause));
  }
}

LtsDoc *lts_report_runs(const GPtrArray *runs) {
  LtsDoc *table = lts_doc_table(NULL, NULL, _("Run"), _("Started"), _("Label"), _("Commit"), "text",
                                "data", "bss", _("Time"), _("Reused"), _("Settings"));
  for (guint i = 0; i < runs->len; i++)
    add_run(table, runs->pdata[i]);
  return table;
}

LtsDoc *lts_report_verification(const LtsRun *run, const LtsVerification *result) {
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL,
                                lts_flag("equal", !result->module && !result->program_difference),
                                lts_flag("without_debug_info", FALSE));
  LtsDoc *lld = lts_doc_section(doc, "lld", NULL);
  lts_doc_say(lld, NULL, _("Linked again with “{version}”."),
              lts_text("version", result->linker_version));
  lts_report_usage_data(lld, &result->linker);
  const char *own_linker = run->recipe->linker_version;
  if (*own_linker && !g_str_equal(own_linker, result->linker_version) &&
      !lts_own_linker_differs(run->recipe))
    lts_doc_say(doc, NULL, _("Your build links with “{}”, which was not run."),
                lts_text(NULL, own_linker));
  lts_doc_say(doc, NULL,
              lts_plural("Run {run}: {equal_objects} of {objects} object equals lld's.",
                         "Run {run}: {equal_objects} of {objects} objects equal lld's.",
                         result->n_objects),
              lts_id("run", run->info->id), lts_count("objects", result->n_objects),
              lts_count("equal_objects", result->n_equal));
  lts_doc_say(doc, NULL,
              result->module ? _("The first difference is in {module}: {object_difference}.")
                             : NULL,
              lts_module_named("module", result->module),
              lts_text("object_difference", result->object_difference));
  lts_doc_say(doc, NULL,
              result->program_difference ? _("The programs differ: {program_difference}.")
                                         : _("The programs are equal."),
              lts_text("program_difference", result->program_difference));
  return doc;
}

void lts_report_own_link(LtsDoc *parent, const LtsRun *run, const LtsOwnLink *link,
                         const GError *failure) {
  LtsDoc *doc = lts_doc_section(parent, "own_linker", _("Your build links with “{version}”"),
                                lts_text("version", run->recipe->linker_version));
  if (failure) {
    lts_doc_say(doc, NULL, _("It could not link this run: {failure}"),
                lts_text("failure", failure->message));
    return;
  }
  lts_doc_say(doc, NULL,
              _("With the run’s flags, it makes {text_bytes} bytes of text ({text_growth} against "
                "the run) and {data_bytes} of data ({data_growth})."),
              lts_count("text_bytes", (gint64)link->sizes.text),
              lts_growth("text_growth", (double)run->info->text_bytes, (double)link->sizes.text),
              lts_count("data_bytes", (gint64)link->sizes.data),
              lts_growth("data_growth", (double)run->info->data_bytes, (double)link->sizes.data));
  if (link->n_functions > 0)
    lts_doc_say(doc, NULL,
                lts_plural("{alike_functions} of {functions} function has the same size in both.",
                           "{alike_functions} of {functions} functions have the same size in both.",
                           link->n_functions),
                lts_count("alike_functions", link->n_alike),
                lts_count("functions", link->n_functions));
}
