#include "core/analysis/findings/findings-private.h"

#include "core/analysis/whole-costs.h"
#include "core/base/order.h"

static const struct {
  const char *name;
  const char *label;
} kinds[] = {
    [LTS_FINDING_FLAG] = {"flag", N_("Flags")},
    [LTS_FINDING_BUSY_CALL] = {"busy-call", N_("Busy calls that were not inlined")},
    [LTS_FINDING_NEAR_MISS] = {"near-miss", N_("Near misses")},
    [LTS_FINDING_WASTED_IMPORT] = {"wasted-import", N_("Imports that were never inlined")},
    [LTS_FINDING_MODULE] = {"module", N_("Costliest modules")},
    [LTS_FINDING_LARGE_FUNCTION] = {"large-function", N_("Largest functions")},
    [LTS_FINDING_PASS] = {"pass", N_("Costliest passes")},
    [LTS_FINDING_SLOW_FUNCTION] = {"slow-function", N_("Functions that are slowest to compile")},
};

const char *lts_finding_kind_get_name(LtsFindingKind kind) {
  return kinds[kind].name;
}

const char *lts_finding_kind_get_label(LtsFindingKind kind) {
  return _(kinds[kind].label);
}

static void free_finding(gpointer data) {
  LtsFinding *finding = data;
  g_free(finding->group);
  g_free(finding->sentence);
  g_free(finding->assignment);
  g_free(finding);
}

LtsFinding *lts_review_add(LtsReview *review, LtsFindingKind kind, const char *cause, double weight,
                           const char *format, ...) {
  LtsFinding *finding = g_new(LtsFinding, 1);
  va_list arguments;
  va_start(arguments, format);
  *finding = (LtsFinding){.kind = kind,
                          .cause = cause,
                          .sentence = g_strdup_vprintf(format, arguments),
                          .weight = weight,
                          .symbol = LTS_NONE,
                          .caller = LTS_NONE,
                          .module = LTS_NONE};
  va_end(arguments);
  g_ptr_array_add(review->findings, finding);
  return finding;
}

static int compare_weights(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsRanked *)b)->weight, ((const LtsRanked *)a)->weight);
}

GArray *lts_rank_weights(const double *weights, guint32 count, guint limit) {
  GArray *ranked = g_array_new(FALSE, FALSE, sizeof(LtsRanked));
  for (guint32 id = 0; id < count; id++)
    if (weights[id] > 0)
      g_array_append_val(ranked, ((LtsRanked){id, weights[id]}));
  g_array_sort(ranked, compare_weights);
  return g_array_set_size(ranked, MIN(ranked->len, limit));
}

static gboolean has_profile(const LtsIndex *index) {
  for (guint32 i = 0; i < index->n_edges; i++)
    if (index->edges[i].hotness != LTS_HOTNESS_UNKNOWN)
      return TRUE;
  return FALSE;
}

GPtrArray *lts_findings_list(LtsStore *store, const LtsRun *run, const LtsNames *names,
                             const LtsFindingsRequest *request, GCancellable *cancellable,
                             GError **error) {
  g_autoptr(LtsDecisions) decisions =
      lts_store_load_decisions(store, run, (LtsDecisionFilter){NULL, LTS_NONE}, error);
  if (!decisions)
    return NULL;
  lts_whole_costs_recognize(decisions, run->info->settings);
  g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(free_finding);
  g_autoptr(LtsLab) lab = lts_lab_new(run, cancellable);
  LtsReview review = {store,
                      run,
                      run->link->index,
                      names,
                      request,
                      lab,
                      decisions->items,
                      findings,
                      has_profile(run->link->index)};
  lts_review_flags(&review);
  if (!lts_review_busy_calls(&review, error))
    return NULL;
  lts_review_near_misses(&review);
  lts_review_wasted_imports(&review);
  return lts_review_costs(&review, error) ? g_steal_pointer(&findings) : NULL;
}
