/* `ltoscope compare`: what changed between two runs, and a check on it for CI. */
#include "app/cli/project.h"
#include "core/base/nearest.h"
#include "core/report/build/project.h"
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
    /* A project's run can fail before it comes to this link. */
    g_autofree char *target = g_strdup(lts_store_get_target(cli->store));
    lts_store_narrow(cli->store, NULL);
    g_autoptr(GPtrArray) wholes = target ? lts_store_list_runs(cli->store, NULL) : NULL;
    lts_store_narrow(cli->store, target);
    if (wholes && wholes->len > 0 &&
        ((LtsRunInfo *)wholes->pdata[wholes->len - 1])->status != LTS_RUN_DONE)
      return g_ptr_array_steal_index(wholes, wholes->len - 1);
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

static gboolean compare_link(LtsCli *cli, GError **error) {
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

static GStrv list_links(LtsStore *store, gint64 before, gint64 after) {
  g_auto(GStrv) first = lts_store_list_parts(store, before);
  g_auto(GStrv) second = lts_store_list_parts(store, after);
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  g_strv_builder_addv(names, (const char **)first);
  for (GStrv name = second; *name; name++)
    if (!g_strv_contains((const char *const *)first, *name))
      g_strv_builder_add(names, *name);
  return g_strv_builder_end(names);
}

/* Each link is held to the limits, and with them the total is. */
static gboolean run(LtsCli *cli, GError **error) {
  double limits[LTS_N_METRICS];
  guint groupings = 0;
  g_autoptr(LtsRunInfo) before = NULL;
  g_autoptr(LtsRunInfo) after = NULL;
  if (!parse_limits(limits, error) || !parse_groupings(&groupings, error) ||
      !lts_cli_find_whole(cli, cli->arguments[0], &before, error) ||
      !lts_cli_find_whole(cli, cli->arguments[1], &after, error))
    return FALSE;
  if (!before || !after)
    return compare_link(cli, error);
  if (fail_over && !check_runs(cli, error))
    return FALSE;
  g_autofree char *first = g_strdup_printf("%d", (int)before->id);
  g_autofree char *second = g_strdup_printf("%d", (int)after->id);
  LtsCli each = *cli;
  each.arguments = (char *[]){first, second, NULL};
  g_auto(GStrv) names = list_links(cli->store, before->id, after->id);
  LtsDoc *details = lts_doc_list(NULL, "details", NULL);
  g_autoptr(GPtrArray) failures = lts_cli_collect(&each, names, details, compare_link);
  LtsDoc *doc =
      lts_report_project_change(cli->store, before, after, names, fail_over ? failures : NULL);
  g_ptr_array_add(doc->children, by ? details : lts_doc_only(details, LTS_IN_JSON));
  if (!by)
    lts_doc_note(doc, _("With --target NAME, this says what changed in one link, and why."));
  return lts_cli_print(cli, doc) &&
         !g_cancellable_set_error_if_cancelled(cli->cancellable, error) &&
         (!fail_over || lts_cli_join_failures(names, failures, error));
}

const LtsCommand lts_command_compare = {
    "compare", "RUN [RUN]", N_("Show what changed between two runs, and which decisions did it"),
    run, options};
