#include "core/analysis/findings/review.h"

#include "core/analysis/counts/counts.h"
#include "core/base/order.h"

static void free_finding(gpointer data) {
  LtsFinding *finding = data;
  g_free(finding->name);
  g_free(finding->assignment);
  g_free(finding);
}

void lts_findings_free(LtsFindings *findings) {
  g_ptr_array_unref(findings->all);
  g_ptr_array_unref(findings->groups);
  g_clear_error(&findings->unread);
  lts_decoded_free(findings->mismatches);
  g_clear_error(&findings->unchecked);
  g_clear_pointer(&findings->null_symbols, lts_dropped_list_free);
  g_free(findings);
}

static int compare_findings(gconstpointer first, gconstpointer second) {
  const LtsFinding *a = *(LtsFinding *const *)first;
  const LtsFinding *b = *(LtsFinding *const *)second;
  if (a->kind != b->kind)
    return LTS_COMPARE(a->kind, b->kind);
  /* Flags stay in the order in which they were found. */
  if (a->weight != b->weight || a->kind == LTS_FINDING_FLAG)
    return LTS_COMPARE(b->weight, a->weight);
  if (a->amount != b->amount)
    return LTS_COMPARE(a->amount, b->amount);
  return a->caller != b->caller ? LTS_COMPARE(a->caller, b->caller)
                                : LTS_COMPARE(a->symbol, b->symbol);
}

static gboolean is_alike(const LtsFinding *a, const LtsFinding *b) {
  return a->kind == b->kind && a->has_body == b->has_body && g_strcmp0(a->cause, b->cause) == 0;
}

static void rank(LtsFindings *findings, const LtsNames *names) {
  g_ptr_array_sort(findings->all, compare_findings);
  for (guint i = 0; i < findings->all->len; i++) {
    LtsFinding *finding = findings->all->pdata[i];
    if (finding->weight == 0 && finding->kind != LTS_FINDING_FLAG)
      continue;
    GPtrArray *group = NULL;
    for (guint j = 0; !group && j < findings->groups->len; j++)
      if (is_alike(finding, ((const GPtrArray *)findings->groups->pdata[j])->pdata[0]))
        group = findings->groups->pdata[j];
    if (!group)
      g_ptr_array_add(findings->groups, group = g_ptr_array_new());
    /* A trace has only names, and a search for one is too slow to make for all. */
    if (finding->kind == LTS_FINDING_SLOW_FUNCTION && group->len < findings->limit)
      finding->symbol = lts_names_find_symbol(names, finding->name, NULL);
    g_ptr_array_add(group, finding);
  }
}

static gboolean has_profile(const LtsIndex *index) {
  for (guint32 i = 0; i < index->n_edges; i++)
    if (index->edges[i].hotness != LTS_HOTNESS_UNKNOWN && !index->edges[i].is_devirtualized)
      return TRUE;
  return FALSE;
}

static gboolean review_decisions(LtsReview *review, GError **error) {
  g_autoptr(LtsDecisions) decisions = lts_store_load_decisions(
      review->store, review->run, (LtsDecisionFilter){NULL, LTS_NONE}, error);
  if (!decisions)
    return FALSE;
  review->decisions = decisions->items;
  lts_review_thresholds(review);
  return lts_review_busy_calls(review, error) && lts_review_costs(review, error);
}

LtsFindings *lts_findings_list(LtsStore *store, const LtsRun *run, const LtsNames *names,
                               const LtsFindingsRequest *request, GCancellable *cancellable,
                               GError **error) {
  if (request->counts && !lts_counts_import(store, run, names, request->counts, cancellable, error))
    return NULL;
  g_autoptr(LtsFindings) findings = g_new(LtsFindings, 1);
  *findings = (LtsFindings){g_ptr_array_new_with_free_func(free_finding),
                            g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                            request->limit};
  const LtsConsent *consent = request->n_timed ? lts_store_check_trust(store, FALSE, NULL) : NULL;
  g_autoptr(LtsLab) lab = lts_lab_new(run, consent, cancellable);
  g_autoptr(GHashTable) tallies = g_hash_table_new(NULL, NULL);
  const LtsIndex *index = run->link->index;
  LtsReview review = {store, run, index, names, request, lab, NULL, findings, tallies};
  review.has_profile = has_profile(index);
  lts_review_flags(&review);
  /* The rest would go by the backends that happened to finish. */
  if (run->info->status == LTS_RUN_DONE) {
    if (!request->only_faults && !review_decisions(&review, error))
      return NULL;
    findings->null_symbols =
        lts_dropped_find(run->link, run->inputs, run->info, request->may_read, cancellable);
  }
  findings->mismatches =
      lts_mismatches_find(index, run->inputs, request->may_read, cancellable, &findings->unchecked);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  rank(findings, names);
  return g_steal_pointer(&findings);
}
