#include "core/analysis/findings/findings-private.h"

#include "core/analysis/whole-costs.h"
#include "core/base/order.h"

static void free_finding(gpointer data) {
  LtsFinding *finding = data;
  g_free(finding->name);
  g_free(finding->assignment);
  g_free(finding);
}

void lts_findings_free(LtsFindings *findings) {
  g_ptr_array_unref(findings->items);
  g_clear_error(&findings->unread);
  g_free(findings);
}

LtsFinding *lts_review_add(LtsReview *review, LtsFindingKind kind, double weight,
                           LtsSymbolId symbol) {
  LtsFinding *finding = g_new(LtsFinding, 1);
  *finding = (LtsFinding){kind, weight, symbol, .caller = LTS_NONE, .module = LTS_NONE};
  g_ptr_array_add(review->findings->items, finding);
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

LtsFindings *lts_findings_list(LtsStore *store, const LtsRun *run, const LtsNames *names,
                               const LtsFindingsRequest *request, GCancellable *cancellable,
                               GError **error) {
  g_autoptr(LtsDecisions) decisions =
      lts_store_load_decisions(store, run, (LtsDecisionFilter){NULL, LTS_NONE}, error);
  if (!decisions)
    return NULL;
  lts_whole_costs_recognize(decisions, run->info->settings);
  g_autoptr(LtsFindings) findings = g_new0(LtsFindings, 1);
  findings->items = g_ptr_array_new_with_free_func(free_finding);
  const LtsConsent *consent = request->n_timed ? lts_store_check_trust(store, FALSE, NULL) : NULL;
  g_autoptr(LtsLab) lab = lts_lab_new(run, consent, cancellable);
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
