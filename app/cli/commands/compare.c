/* `ltoscope compare`: what changed between two runs, and a check on it for CI. */
#include "app/cli/commands.h"
#include "app/cli/quantity.h"
#include "app/cli/workspace.h"
#include "core/base/nearest.h"
#include "core/report/compare/comparison.h"
#include "core/report/compare/metrics.h"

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
    double limit = 0;
    if (!lts_choose_word(g_strstrip(parts[0]), lts_metric_names, &metric, error) ||
        !lts_cli_parse_percent(parts[1], &limit, error))
      return FALSE;
    limits[metric] = MIN(limits[metric], limit);
  }
  return TRUE;
}

/* Elsewhere `latest` passes over runs that failed. A gate that did so would pass an older program.
 */
static LtsRunInfo *load_newest(LtsStore *store, const char *name, GError **error) {
  gint64 id;
  if (!lts_cli_find_run(store, name, &id, error))
    return NULL;
  if (id == LTS_LATEST_RUN) {
    g_autoptr(GPtrArray) runs = lts_store_list_runs(store, error);
    if (!runs || runs->len > 0)
      return runs ? g_ptr_array_steal_index(runs, runs->len - 1) : NULL;
  }
  return lts_store_load_run_info(store, id, error);
}

static gboolean check_runs(const LtsCli *cli, LtsStore *store, GError **error) {
  g_autoptr(LtsRunInfo) before = load_newest(store, cli->arguments[0], error);
  g_autoptr(LtsRunInfo) after = before ? load_newest(store, cli->arguments[1], error) : NULL;
  if (!after)
    return FALSE;
  g_autoptr(LtsDoc) doc = lts_doc_section(NULL, NULL, NULL);
  gboolean is_open = lts_report_gate_obstacle(doc, before, after, error);
  if (!is_open)
    lts_cli_print_document(cli, doc);
  return is_open;
}

/* `limits` is optional. */
static gboolean report(const LtsCli *cli, LtsStore *store, const LtsComparison *comparison,
                       guint n_rows, const double *limits, GError **error) {
  g_autoptr(LtsNames) names = lts_names_load(store, comparison->after->link->index, error);
  if (!names)
    return FALSE;
  g_autoptr(LtsDoc) doc =
      lts_report_comparison(NULL, &(LtsComparisonReport){comparison, names, n_rows});
  gboolean passed = !limits || lts_report_gate(doc, comparison, limits, error);
  lts_cli_print_document(cli, doc);
  return passed;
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
  if (!lts_cli_parse(cli, entries, 1, 2, error) || !parse_limits(fail_over, limits, error))
    return FALSE;
  if (limit < 0)
    return lts_fail(error, LTS_ERROR_USAGE, _("--limit cannot be negative"));
  g_autoptr(LtsStore) store = lts_cli_open_store(cli, error);
  if (!store || (fail_over && !check_runs(cli, store, error)))
    return FALSE;
  g_autoptr(LtsRun) before = lts_cli_load_run(cli, cli->arguments[0], &store, error);
  g_autoptr(LtsRun) after = before ? lts_cli_load_run(cli, cli->arguments[1], &store, error) : NULL;
  g_autoptr(LtsComparison) comparison =
      after ? lts_compare_runs(store, before, after, cli->cancellable, error) : NULL;
  return comparison && report(cli, store, comparison, limit ? (guint)limit : G_MAXUINT,
                              fail_over ? limits : NULL, error);
}

const LtsCommand lts_command_compare = {
    "compare", "RUN [RUN]", N_("Show what changed between two runs, and which decisions did it"),
    run_compare};
