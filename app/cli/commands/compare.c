/* `ltoscope compare`: what changed between two runs, and a check on it for CI. */
#include "app/cli/commands.h"
#include "app/cli/comparison.h"
#include "app/cli/quantity.h"
#include "app/cli/workspace.h"
#include "core/base/nearest.h"

#include <math.h>

enum {
  USUAL_LIMIT = 10,
};

/* A metric without a limit gets infinity. */
static gboolean parse_limits(GStrv texts, double limits[LTS_N_METRICS], GError **error) {
  for (LtsMetric metric = 0; metric < LTS_N_METRICS; metric++)
    limits[metric] = INFINITY;
  for (GStrv text = texts; text && *text; text++) {
    g_auto(GStrv) parts = g_strsplit(*text, "=", 2);
    if (g_strv_length(parts) != 2)
      return lts_fail(error, LTS_ERROR_USAGE,
                      _("--fail-over takes METRIC=PERCENT, such as text=1, not “%s”"), *text);
    guint metric = 0;
    if (!lts_choose_word(g_strstrip(parts[0]), lts_metric_names, &metric, error) ||
        !lts_cli_parse_percent(parts[1], &limits[metric], error))
      return FALSE;
  }
  return TRUE;
}

/* A check that cannot be made must not pass, and is no regression either. */
static gboolean check_limits(const LtsComparison *comparison, const double limits[LTS_N_METRICS],
                             GError **error) {
  for (LtsMetric metric = 0; metric < LTS_N_METRICS; metric++) {
    const LtsMetricChange *change = &comparison->metrics[metric];
    if (isinf(limits[metric]))
      continue;
    g_autofree char *verdict = lts_metric_change_describe(change);
    if (change->verdict > LTS_CHANGE_NOISE)
      return lts_fail(error, LTS_ERROR_USAGE, _("--fail-over cannot check %s (%s)"),
                      lts_metric_names[metric], verdict);
    if (change->verdict != LTS_CHANGE_NOISE &&
        change->after.mean - change->before.mean > change->before.mean * limits[metric])
      return lts_fail(error, LTS_ERROR_CHECK, _("%s is over its limit of %s: %s"),
                      lts_metric_names[metric], lts_format_percent(limits[metric]).text, verdict);
  }
  return TRUE;
}

static gboolean print(LtsCli *cli, LtsStore *store, const LtsComparison *comparison, guint limit,
                      GError **error) {
  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    lts_json_begin_object(json, NULL);
    lts_cli_add_comparison_json(json, comparison, limit);
    json_builder_end_object(json);
    lts_cli_print_json(json);
    return TRUE;
  }
  g_autoptr(LtsNames) names = lts_names_load(store, comparison->after->link->index, error);
  if (names)
    lts_cli_print_comparison(comparison, names, limit);
  return names != NULL;
}

static gboolean run_compare(LtsCli *cli, GError **error) {
  g_auto(GStrv) fail_over = NULL;
  int limit = USUAL_LIMIT;
  const GOptionEntry entries[] = {
      {"fail-over", 0, 0, G_OPTION_ARG_STRING_ARRAY, &fail_over,
       N_("Fail if text, data, bss, instructions, cpu, wall or memory grew by more"),
       N_("METRIC=PERCENT")},
      {"limit", 'n', 0, G_OPTION_ARG_INT, &limit,
       N_("List this many modules and functions (default: 10; 0 for all)"), "N"},
      G_OPTION_ENTRY_NULL,
  };
  double limits[LTS_N_METRICS];
  gint64 second = 0;
  if (!lts_cli_parse(cli, entries, 1, 2, error) || !parse_limits(fail_over, limits, error) ||
      !lts_cli_parse_run(cli->arguments[1], &second, error))
    return FALSE;
  if (limit < 0)
    return lts_fail(error, LTS_ERROR_USAGE, _("--limit cannot be negative"));
  g_autoptr(LtsStore) store = NULL;
  g_autoptr(LtsRun) before = lts_cli_load_run(cli, cli->arguments[0], &store, error);
  g_autoptr(LtsRun) after = before ? lts_store_load_run(store, second, error) : NULL;
  g_autoptr(LtsComparison) comparison =
      after ? lts_compare_runs(store, before, after, cli->cancellable, error) : NULL;
  return comparison && print(cli, store, comparison, limit ? (guint)limit : G_MAXUINT, error) &&
         check_limits(comparison, limits, error);
}

const LtsCommand lts_command_compare = {
    "compare", "RUN [RUN]", N_("Show what changed between two runs, and which decisions did it"),
    run_compare};
