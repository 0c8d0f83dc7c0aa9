/* `ltoscope compare`: what changed between two runs, and a check on it for CI. */
#include "app/cli/cli.h"
#include "core/base/nearest.h"
#include "core/report/compare/comparison.h"

#include <math.h>

static GStrv fail_over, by;
static int n_rows = 10;

static const GOptionEntry options[] = {
    {"fail-over", 0, 0, G_OPTION_ARG_STRING_ARRAY, &fail_over,
     N_("Fail if text, data, bss, instructions, cpu, wall or memory grew by more"),
     N_("METRIC=PERCENT")},
    {"by", 0, 0, G_OPTION_ARG_STRING_ARRAY, &by,
     N_("Sum the change by cause, callee, function, template, module, folder or section"),
     N_("WHAT")},
    {"limit", 'n', 0, G_OPTION_ARG_INT, &n_rows,
     N_("List this many rows in a table (default: 10; 0 for all)"), "N"},
    G_OPTION_ENTRY_NULL,
};

/* A metric without a limit gets infinity. */
static gboolean parse_limits(double limits[LTS_N_METRICS], GError **error) {
  for (LtsMetric metric = 0; metric < LTS_N_METRICS; metric++)
    limits[metric] = INFINITY;
  for (GStrv text = fail_over; text && *text; text++) {
    g_auto(GStrv) parts = g_strsplit(*text, "=", 2);
    if (g_strv_length(parts) != 2)
      return lts_fail(error, LTS_ERROR_USAGE,
                      _("--fail-over takes METRIC=PERCENT, such as text=1, not “%s”"), *text);
    guint metric = 0;
    double limit = 0;
    if (!lts_choose_word(g_strstrip(parts[0]), lts_metric_names, &metric, error) ||
        !lts_cli_parse_percent(parts[1], &limit, error))
      return FALSE;
    limits[metric] = MIN(limits[metric], limit);
  }
  return TRUE;
}

static gboolean parse_groupings(guint *groupings, GError **error) {
  for (GStrv word = by; word && *word; word++) {
    guint grouping = 0;
    if (!lts_choose_word(*word, lts_grouping_names, &grouping, error))
      return FALSE;
    *groupings |= 1U << grouping;
  }
  return TRUE;
}

/* Elsewhere `latest` passes over failed runs. A gate that did so would pass an older program. */
static LtsRunInfo *load_newest(LtsCli *cli, const char *name, GError **error) {
  gint64 id;
  if (!lts_cli_find_run(cli, name, &id, error))
    return NULL;
  if (id == LTS_LATEST_RUN) {
    g_autoptr(GPtrArray) runs = lts_store_list_runs(cli->store, error);
    if (!runs || runs->len > 0)
      return runs ? g_ptr_array_steal_index(runs, runs->len - 1) : NULL;
  }
  return lts_store_load_run_info(cli->store, id, error);
}

static gboolean check_runs(LtsCli *cli, GError **error) {
  g_autoptr(LtsRunInfo) before = load_newest(cli, cli->arguments[0], error);
  g_autoptr(LtsRunInfo) after = before ? load_newest(cli, cli->arguments[1], error) : NULL;
  g_autoptr(LtsDoc) doc = lts_doc_section(NULL, NULL, NULL);
  if (!after || lts_report_gate_obstacle(doc, before, after, error))
    return after != NULL;
  lts_cli_print(cli, g_steal_pointer(&doc));
  return FALSE;
}

static gboolean run(LtsCli *cli, GError **error) {
  double limits[LTS_N_METRICS];
  guint groupings = 0;
  if (!parse_limits(limits, error) || !parse_groupings(&groupings, error) ||
      (fail_over && !check_runs(cli, error)))
    return FALSE;
  g_autoptr(LtsRun) before = lts_cli_load_run(cli, cli->arguments[0], error);
  gint64 id;
  g_autoptr(LtsRun) after = before && lts_cli_find_run(cli, cli->arguments[1], &id, error)
                                ? lts_store_load_run_beside(cli->store, id, before, error)
                                : NULL;
  g_autoptr(LtsComparison) comparison =
      after ? lts_compare_runs(cli->store, before, after, cli->cancellable, error) : NULL;
  g_autoptr(LtsNames) names =
      comparison ? lts_names_load(cli->store, after->link->index, error) : NULL;
  if (!names)
    return FALSE;
  LtsDoc *doc = lts_report_comparison(
      NULL,
      &(LtsComparisonReport){comparison, names, n_rows ? (guint)n_rows : G_MAXUINT, groupings});
  gboolean passed = !fail_over || lts_report_gate(doc, comparison, limits, error);
  return lts_cli_print(cli, doc) && passed;
}

const LtsCommand lts_command_compare = {
    "compare", "RUN [RUN]", N_("Show what changed between two runs, and which decisions did it"),
    run, options};
