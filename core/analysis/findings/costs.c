/* Where the time and the bytes go: modules, functions and passes. */
#include "core/analysis/findings/review.h"

#include "core/analysis/timeline/spans.h"
#include "core/base/order.h"

static gboolean review_functions(LtsReview *review, GError **error) {
  const LtsIndex *index = review->index;
  g_autoptr(GArray) sizes = lts_store_load_sizes(review->store, review->run, LTS_NONE, error);
  for (guint i = 0; sizes && i < sizes->len; i++) {
    const LtsSize *size = &g_array_index(sizes, LtsSize, i);
    LtsDefId home = lts_symbol_get_home(index, size->symbol);
    if (index->symbols[size->symbol].kind != LTS_KIND_FUNCTION || home == LTS_NONE)
      continue;
    /* Of several copies, the program keeps one. */
    LtsFinding *finding = lts_review_tally(review, LTS_FINDING_LARGE_FUNCTION, size->symbol, 0);
    finding->weight = (double)size->bytes;
    finding->amount = index->defs[home].instructions;
    finding->module = index->defs[home].module;
  }
  return sizes != NULL;
}

static void add_time(LtsReview *review, GHashTable *known, LtsFindingKind kind, const char *name,
                     double seconds) {
  LtsFinding *finding = g_hash_table_lookup(known, name);
  if (!finding) {
    finding = lts_review_add(review, kind, name);
    g_hash_table_insert(known, finding->name, finding);
  }
  finding->weight += seconds;
}

/* A backend that was never timed here goes by its size, after all that were. */
static int costliest_first(gconstpointer first, gconstpointer second) {
  const LtsFinding *a = *(LtsFinding *const *)first;
  const LtsFinding *b = *(LtsFinding *const *)second;
  return a->weight != b->weight ? LTS_COMPARE(b->weight, a->weight)
                                : LTS_COMPARE(b->amount, a->amount);
}

static gboolean review_passes(LtsReview *review, GPtrArray *modules, GError **error) {
  g_autoptr(GHashTable) passes = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
  g_ptr_array_sort(modules, costliest_first);
  review->findings->n_timed = MIN(modules->len, review->request->n_timed);
  for (guint i = 0; i < review->findings->n_timed; i++) {
    g_autoptr(GBytes) trace = lts_lab_make(review->lab, LTS_LAB_TRACE, review->run->info->settings,
                                           ((const LtsFinding *)modules->pdata[i])->module, error);
    g_autoptr(GArray) spans = trace ? lts_spans_parse(trace, error) : NULL;
    if (!spans)
      return FALSE;
    for (guint j = 0; j < spans->len; j++) {
      const LtsSpan *span = &g_array_index(spans, LtsSpan, j);
      review->findings->timed_seconds += span->own_seconds;
      add_time(review, passes, LTS_FINDING_PASS, span->name, span->own_seconds);
      if (*span->detail)
        add_time(review, functions, LTS_FINDING_SLOW_FUNCTION, span->detail, span->own_seconds);
    }
  }
  return TRUE;
}

gboolean lts_review_costs(LtsReview *review, GError **error) {
  g_autofree double *times = lts_store_load_compile_times(review->store, review->run, error);
  g_autofree guint64 *sizes =
      times ? lts_store_load_text_sizes(review->store, review->run, error) : NULL;
  g_autoptr(GPtrArray) modules = g_ptr_array_new();
  for (LtsModuleId module = 0; sizes && module < review->index->n_modules; module++) {
    LtsFinding *finding = lts_review_add(review, LTS_FINDING_MODULE, NULL);
    finding->module = module;
    finding->weight = times[module];
    finding->amount = (gint64)sizes[module];
    review->findings->backend_seconds += times[module];
    if (times[module] > 0 || sizes[module] > 0)
      g_ptr_array_add(modules, finding);
  }
  return sizes && review_functions(review, error) && review_passes(review, modules, error);
}
