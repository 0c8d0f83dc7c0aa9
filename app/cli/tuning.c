#include "app/cli/tuning.h"

#include "app/cli/cli.h"
#include "app/cli/table.h"
#include "core/base/order.h"
#include "core/export/link-flags.h"

static const char *get_title(const LtsTunePoint *point) {
  return *point->changes ? point->changes : _("(baseline)");
}

void lts_cli_note_tune_point(const LtsTuneRequest *request, const LtsTunePoint *point) {
  g_autofree char *score = lts_score_format(request->bench.score, point->score);
  LtsFigure bytes = lts_format_count((gint64)point->bytes);
  if (point->failure)
    lts_cli_note(_("%s: disqualified"), get_title(point));
  else if (point->score.n > 0)
    lts_cli_note(_("%s: %s bytes, score %s"), get_title(point), bytes.text, score);
  else
    lts_cli_note(_("%s: %s bytes"), get_title(point), bytes.text);
}

static int smallest_first(gconstpointer a, gconstpointer b) {
  guint64 one = (*(const LtsTunePoint *const *)a)->bytes;
  guint64 other = (*(const LtsTunePoint *const *)b)->bytes;
  return LTS_COMPARE(one, other);
}

static void add_row(LtsTable *table, const LtsTuneRequest *request, const LtsTuning *tuning,
                    const LtsTunePoint *point) {
  const LtsTunePoint *baseline = tuning->points->pdata[0];
  const char *mark = point->on_front ? "*" : "";
  if (point == tuning->points->pdata[tuning->recommended])
    mark = point->on_front ? "→ *" : "→  ";
  g_autofree char *score = lts_score_format(request->bench.score, point->score);
  g_autofree char *link = lts_sample_format(point->link, lts_format_seconds(point->link.mean));
  g_autofree char *title = point->within_limits
                               ? g_strdup(get_title(point))
                               : g_strdup_printf(_("%s (past the limit)"), get_title(point));
  lts_table_add_row(
      table, mark, lts_format_count(point->run).text, lts_format_count((gint64)point->bytes).text,
      lts_format_growth((double)baseline->bytes, (double)point->bytes).text,
      point->score.n ? score : "",
      point->score.n ? lts_format_growth(baseline->score.mean, point->score.mean).text : "",
      point->link.n ? link : "", title);
}

/* A sweep shows all that it was asked for; a search, only its front. */
static void print_points(const LtsTuneRequest *request, const LtsTuning *tuning) {
  const LtsTunePoint *baseline = tuning->points->pdata[0];
  g_autoptr(GPtrArray) shown = g_ptr_array_new();
  for (guint i = 0; i < tuning->points->len; i++) {
    LtsTunePoint *point = tuning->points->pdata[i];
    if (!point->failure && (request->sweeps || request->presets || point->on_front || i == 0 ||
                            i == tuning->recommended))
      g_ptr_array_add(shown, point);
  }
  g_ptr_array_sort(shown, smallest_first);
  g_autoptr(LtsTable) table = lts_table_new("rrrrrrrl");
  lts_table_add_row(table, "", _("Run"), _("Bytes"), "", baseline->score.n ? _("Score") : "", "",
                    baseline->link.n ? _("Link time") : "", _("Settings"));
  for (guint i = 0; i < shown->len; i++)
    add_row(table, request, tuning, shown->pdata[i]);
  lts_table_print(table, "");
  lts_cli_print(lts_plural("%u setting was built. * is on the Pareto front.",
                           "%u settings were built. * is on the Pareto front.",
                           tuning->points->len),
                tuning->points->len);
  if (baseline->score.n || baseline->link.n)
    lts_cli_print(" %s", _("± is a 95% confidence interval."));
  lts_cli_print("\n");
}

static LtsLinkFlags *make_flags(const LtsTuneRequest *request, const LtsTuning *tuning,
                                GError **error) {
  const LtsTunePoint *point = tuning->points->pdata[tuning->recommended];
  return lts_link_flags_new(request->build.recipe, point->settings, LTS_FOR_CLANG, error);
}

void lts_cli_print_tuning(const LtsTuneRequest *request, const LtsTuning *tuning) {
  print_points(request, tuning);
  for (guint i = 0; i < tuning->points->len; i++) {
    const LtsTunePoint *point = tuning->points->pdata[i];
    if (point->failure)
      lts_cli_print(_("%s is disqualified: %s\n"), point->changes, point->failure);
  }
  lts_cli_print("\n%s\n", tuning->verdict);
  if (tuning->recommended == 0)
    return;
  g_autoptr(GError) refusal = NULL;
  g_autoptr(LtsLinkFlags) flags = make_flags(request, tuning, &refusal);
  lts_cli_print(_("Link flags: %s\n"), flags ? flags->text : refusal->message);
  if (flags && flags->obstacle)
    lts_cli_print("(%s)\n", flags->obstacle);
}

static void add_point_json(JsonBuilder *json, const char *name, const LtsTunePoint *point) {
  g_autofree char *settings = lts_settings_format(point->settings);
  lts_json_begin_object(json, name);
  lts_json_add_text(json, "changes", point->changes);
  lts_json_add_text(json, "settings", settings);
  lts_json_add_text(json, "failure", point->failure);
  if (point->run) {
    lts_json_add_int(json, "run", point->run);
    lts_json_add_int(json, "bytes", (gint64)point->bytes);
  }
  lts_sample_add_json(json, "score", point->score);
  lts_sample_add_json(json, "link_seconds", point->link);
  lts_json_add_bool(json, "finalist", point->finalist);
  lts_json_add_bool(json, "within_limits", point->within_limits);
  lts_json_add_bool(json, "on_front", point->on_front);
  json_builder_end_object(json);
}

void lts_cli_print_tuning_json(const LtsTuneRequest *request, const LtsTuning *tuning) {
  g_autoptr(LtsLinkFlags) flags = make_flags(request, tuning, NULL);
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_text(json, "goal", lts_goal_names[request->goal]);
  add_point_json(json, "recommended", tuning->points->pdata[tuning->recommended]);
  lts_json_add_text(json, "flags", flags ? flags->text : NULL);
  lts_json_add_text(json, "obstacle", flags ? flags->obstacle : NULL);
  lts_json_add_text(json, "verdict", tuning->verdict);
  lts_json_add_bool(json, "is_noise", tuning->is_noise);
  lts_json_add_int(json, "resumed", tuning->n_resumed);
  lts_json_begin_array(json, "points");
  for (guint i = 0; i < tuning->points->len; i++)
    add_point_json(json, NULL, tuning->points->pdata[i]);
  json_builder_end_array(json);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}
