#include "app/cli/comparison.h"

#include "app/cli/table.h"
#include "app/cli/workspace.h"

enum {
  CAUSES_SHOWN = 3, /* For each function. */
  COMMIT_DIGITS = 12,
};

static void add_text_row(LtsTable *table, const char *title, const char *before,
                         const char *after) {
  if (before || after)
    lts_table_add_row(table, title, before ? before : _("unset"), after ? after : _("unset"), "");
}

static void print_overview(const LtsComparison *comparison) {
  const LtsRunInfo *before = comparison->before->info;
  const LtsRunInfo *after = comparison->after->info;
  g_autoptr(LtsTable) table = lts_table_new("lrrl");
  g_autofree char *first = g_strdup_printf(_("Run %d"), (int)before->id);
  g_autofree char *second = g_strdup_printf(_("Run %d"), (int)after->id);
  lts_table_add_row(table, "", first, second, "");
  add_text_row(table, _("Label"), before->label, after->label);
  g_autofree char *old_commit = g_strndup(before->commit, COMMIT_DIGITS);
  g_autofree char *new_commit = g_strndup(after->commit, COMMIT_DIGITS);
  if (g_strcmp0(old_commit, new_commit) != 0)
    add_text_row(table, _("Commit"), old_commit, new_commit);
  if (before->jobs != after->jobs)
    add_text_row(table, _("Jobs"), lts_format_count(before->jobs).text,
                 lts_format_count(after->jobs).text);
  for (guint i = 0; i < comparison->settings->len; i++) {
    const LtsSettingChange *change = &g_array_index(comparison->settings, LtsSettingChange, i);
    add_text_row(table, change->name, change->before, change->after);
  }
  for (LtsMetric metric = 0; metric < LTS_N_METRICS; metric++) {
    const LtsMetricChange *change = &comparison->metrics[metric];
    g_autofree char *old_value = lts_metric_format_sample(metric, change->before);
    g_autofree char *new_value = lts_metric_format_sample(metric, change->after);
    g_autofree char *verdict = lts_metric_change_describe(change);
    lts_table_add_row(table, lts_metric_get_title(metric), old_value, new_value, verdict);
  }
  lts_table_print(table, "");
  LtsChangeVerdict wall = comparison->metrics[LTS_METRIC_WALL].verdict;
  if (wall == LTS_CHANGE_REUSED || wall == LTS_CHANGE_UNREPEATED)
    lts_cli_print("%s\n", _("To judge the cost of a build, make both with “build --repeat 5”."));
}

static void print_totals(const LtsComparison *comparison) {
  guint n_gained = 0;
  guint n_lost = 0;
  for (guint i = 0; i < comparison->flips->len; i++) {
    const LtsFlippedCall *flip = &g_array_index(comparison->flips, LtsFlippedCall, i);
    n_gained += MAX(flip->n_after, flip->n_before) - flip->n_before;
    n_lost += MAX(flip->n_after, flip->n_before) - flip->n_after;
  }
  lts_cli_print(_("\nImports: %u gained, %u lost. Inlined calls: %u gained, %u lost.\n"),
                comparison->n_imports_gained, comparison->n_imports_lost, n_gained, n_lost);
  if (comparison->n_edited > 0)
    lts_cli_print(lts_plural("The bitcode of %u module differs.\n",
                             "The bitcode of %u modules differs.\n", comparison->n_edited),
                  comparison->n_edited);
  if (comparison->functions->len == 0)
    lts_cli_print("%s\n", _("No function changed in size."));
}

static void print_causes(const LtsComparison *comparison, const LtsSizeChange *function,
                         const LtsNames *names) {
  g_auto(GStrv) causes = lts_size_change_explain(function, comparison, names, CAUSES_SHOWN);
  for (GStrv cause = causes; *cause; cause++)
    lts_cli_print("%11s%s\n", "", *cause);
}

static void print_changes(const LtsComparison *comparison, GArray *changes, const char *heading,
                          const LtsNames *names, guint limit) {
  guint n_shown = MIN(changes->len, limit);
  if (n_shown > 0)
    lts_cli_print(heading, n_shown, changes->len);
  for (guint i = 0; i < n_shown; i++) {
    const LtsSizeChange *change = &g_array_index(changes, LtsSizeChange, i);
    lts_cli_print("%9s  ", lts_format_change((gint64)(change->after - change->before)).text);
    if (change->name)
      lts_cli_print(_("%s in %s"), lts_names_demangle(names, change->name), change->module);
    else
      lts_cli_print("%s", change->module);
    lts_cli_print(" (%s → %s)\n", lts_format_count((gint64)change->before).text,
                  lts_format_count((gint64)change->after).text);
    if (change->name)
      print_causes(comparison, change, names);
  }
}

void lts_cli_print_comparison(const LtsComparison *comparison, const LtsNames *names, guint limit) {
  print_overview(comparison);
  print_totals(comparison);
  print_changes(comparison, comparison->modules,
                _("\nModules, by change in bytes of code (%u of %u)\n"), names, limit);
  print_changes(comparison, comparison->functions,
                _("\nFunctions, by change in bytes of code (%u of %u)\n"), names, limit);
}

static void add_flip_json(JsonBuilder *json, const LtsFlippedCall *flip) {
  lts_json_begin_object(json, NULL);
  lts_json_add_text(json, "caller", flip->caller);
  lts_json_add_text(json, "callee", flip->callee);
  lts_json_add_int(json, "inlined_before", flip->n_before);
  lts_json_add_int(json, "inlined_after", flip->n_after);
  lts_json_add_text(json, "cause", lts_flip_cause_get_name(flip->cause));
  gboolean is_import = flip->cause == LTS_FLIP_IMPORT;
  if (is_import ? flip->taken_cost >= 0 && flip->refused_cost >= 0 : flip->cause < LTS_FLIP_RULE) {
    lts_json_add_int(json, is_import ? "size" : "cost", flip->taken_cost);
    lts_json_add_int(json, "threshold_when_inlined", flip->taken_threshold);
    lts_json_add_int(json, "threshold_when_refused", flip->refused_threshold);
  }
  json_builder_end_object(json);
}

static void add_pair_json(JsonBuilder *json, const char *name, const gint64 figures[2]) {
  if (figures[0] < 0 || figures[1] < 0)
    return;
  lts_json_begin_object(json, name);
  lts_json_add_int(json, "before", figures[0]);
  lts_json_add_int(json, "after", figures[1]);
  json_builder_end_object(json);
}

static void add_influence_json(JsonBuilder *json, const LtsInfluence *influence) {
  lts_json_begin_object(json, NULL);
  lts_json_add_text(json, "kind", lts_influence_kind_get_name(influence->kind));
  lts_json_add_text(json, "symbol", influence->symbol);
  lts_json_add_text(json, "user", influence->user);
  lts_json_add_bool(json, "gained", influence->gained);
  add_pair_json(json, "size", influence->sizes);
  add_pair_json(json, "threshold", influence->thresholds);
  json_builder_end_object(json);
}

static void add_function_json(JsonBuilder *json, const LtsComparison *comparison,
                              const LtsSizeChange *function) {
  lts_json_add_text(json, "name", function->name);
  lts_json_begin_array(json, "flips");
  for (guint i = 0; i < function->flips->len; i++)
    add_flip_json(json, &g_array_index(comparison->flips, LtsFlippedCall,
                                       g_array_index(function->flips, guint, i)));
  json_builder_end_array(json);
  lts_json_begin_array(json, "influences");
  for (guint i = 0; i < function->influences->len; i++)
    add_influence_json(json, &g_array_index(function->influences, LtsInfluence, i));
  json_builder_end_array(json);
}

static void add_changes_json(JsonBuilder *json, const char *name, const LtsComparison *comparison,
                             GArray *changes, guint limit) {
  lts_json_begin_array(json, name);
  for (guint i = 0; i < MIN(changes->len, limit); i++) {
    const LtsSizeChange *change = &g_array_index(changes, LtsSizeChange, i);
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "module", change->module);
    lts_json_add_int(json, "before", (gint64)change->before);
    lts_json_add_int(json, "after", (gint64)change->after);
    if (change->name)
      add_function_json(json, comparison, change);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

void lts_cli_add_comparison_json(JsonBuilder *json, const LtsComparison *comparison, guint limit) {
  lts_json_begin_object(json, "before");
  lts_cli_add_run_json(json, comparison->before->info);
  json_builder_end_object(json);
  lts_json_begin_object(json, "after");
  lts_cli_add_run_json(json, comparison->after->info);
  json_builder_end_object(json);
  lts_json_begin_object(json, "settings");
  for (guint i = 0; i < comparison->settings->len; i++) {
    const LtsSettingChange *change = &g_array_index(comparison->settings, LtsSettingChange, i);
    lts_json_begin_object(json, change->name);
    lts_json_add_text(json, "before", change->before);
    lts_json_add_text(json, "after", change->after);
    json_builder_end_object(json);
  }
  json_builder_end_object(json);
  lts_json_begin_object(json, "metrics");
  for (LtsMetric metric = 0; metric < LTS_N_METRICS; metric++) {
    const LtsMetricChange *change = &comparison->metrics[metric];
    lts_json_begin_object(json, lts_metric_names[metric]);
    lts_sample_add_json(json, "before", change->before);
    lts_sample_add_json(json, "after", change->after);
    lts_json_add_double(json, "sigmas", change->sigmas);
    lts_json_add_text(json, "verdict", lts_change_verdict_get_name(change->verdict));
    json_builder_end_object(json);
  }
  json_builder_end_object(json);
  lts_json_add_int(json, "edited_modules", comparison->n_edited);
  lts_json_add_int(json, "imports_gained", comparison->n_imports_gained);
  lts_json_add_int(json, "imports_lost", comparison->n_imports_lost);
  lts_json_add_int(json, "changed_modules", comparison->modules->len);
  lts_json_add_int(json, "changed_functions", comparison->functions->len);
  add_changes_json(json, "modules", comparison, comparison->modules, limit);
  add_changes_json(json, "functions", comparison, comparison->functions, limit);
}
