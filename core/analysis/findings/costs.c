/* Where the time and the bytes go: modules, functions and passes. */
#include "core/analysis/findings/findings-private.h"

#include "core/analysis/timeline/spans.h"

static void review_modules(LtsReview *review, const double *times, const guint64 *sizes) {
  double total = 0;
  for (LtsModuleId module = 0; module < review->index->n_modules; module++)
    total += times[module];
  g_autoptr(GArray) ranked =
      lts_rank_weights(times, review->index->n_modules, review->request->limit);
  for (guint i = 0; i < ranked->len; i++) {
    LtsRanked module = g_array_index(ranked, LtsRanked, i);
    LtsFinding *finding = lts_review_add(review, LTS_FINDING_MODULE, module.weight, LTS_NONE);
    finding->module = module.id;
    finding->time.share = module.weight / total;
    finding->time.text_bytes = sizes[module.id];
  }
}

static gboolean review_functions(LtsReview *review, GError **error) {
  const LtsIndex *index = review->index;
  g_autoptr(GArray) sizes = lts_store_load_sizes(review->store, review->run, LTS_NONE, error);
  if (!sizes)
    return FALSE;
  g_autofree double *bytes = g_new0(double, index->n_symbols + 1);
  for (guint i = 0; i < sizes->len; i++) {
    const LtsSize *size = &g_array_index(sizes, LtsSize, i);
    if (index->symbols[size->symbol].kind == LTS_KIND_FUNCTION &&
        lts_symbol_get_home(index, size->symbol) != LTS_NONE)
      bytes[size->symbol] = (double)size->bytes;
  }
  g_autoptr(GArray) ranked = lts_rank_weights(bytes, index->n_symbols, review->request->limit);
  for (guint i = 0; i < ranked->len; i++) {
    LtsRanked function = g_array_index(ranked, LtsRanked, i);
    const LtsDef *def = &index->defs[lts_symbol_get_home(index, function.id)];
    LtsFinding *finding =
        lts_review_add(review, LTS_FINDING_LARGE_FUNCTION, function.weight, function.id);
    finding->function.instructions = def->instructions;
    finding->module = def->module;
  }
  return TRUE;
}

/* From a name to its seconds. */
static GHashTable *new_clock(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void add_time(GHashTable *clock, const char *name, double seconds) {
  double *sum = g_hash_table_lookup(clock, name);
  if (!sum)
    g_hash_table_insert(clock, g_strdup(name), sum = g_new0(double, 1));
  *sum += seconds;
}

static void report_clock(LtsReview *review, LtsFindingKind kind, GHashTable *clock, double total) {
  guint n_names = 0;
  g_autofree gpointer *names = g_hash_table_get_keys_as_array(clock, &n_names);
  g_autofree double *seconds = g_new(double, n_names + 1);
  for (guint i = 0; i < n_names; i++)
    seconds[i] = *(const double *)g_hash_table_lookup(clock, names[i]);
  g_autoptr(GArray) ranked = lts_rank_weights(seconds, n_names, review->request->limit);
  for (guint i = 0; i < ranked->len; i++) {
    LtsRanked entry = g_array_index(ranked, LtsRanked, i);
    const char *name = names[entry.id];
    LtsSymbolId symbol =
        kind == LTS_FINDING_PASS ? LTS_NONE : lts_names_find_symbol(review->names, name, NULL);
    LtsFinding *finding = lts_review_add(review, kind, entry.weight, symbol);
    finding->name = g_strdup(name);
    finding->time.share = entry.weight / total;
  }
}

static gboolean review_passes(LtsReview *review, const guint64 *sizes, const double *times,
                              GError **error) {
  g_autofree double *weights = g_new0(double, review->index->n_modules + 1);
  /* A backend that was never timed here goes by its size, after all that were. */
  for (LtsModuleId module = 0; module < review->index->n_modules; module++)
    weights[module] = times[module] + (double)sizes[module] * 1e-15;
  g_autoptr(GArray) modules =
      lts_rank_weights(weights, review->index->n_modules, review->request->n_timed);
  g_autoptr(GHashTable) passes = new_clock();
  g_autoptr(GHashTable) functions = new_clock();
  double total = 0;
  for (guint i = 0; i < modules->len; i++) {
    g_autoptr(GBytes) trace = lts_lab_make(review->lab, LTS_LAB_TRACE, review->run->info->settings,
                                           g_array_index(modules, LtsRanked, i).id, error);
    g_autoptr(GArray) spans = trace ? lts_spans_parse(trace, error) : NULL;
    if (!spans)
      return FALSE;
    for (guint j = 0; j < spans->len; j++) {
      const LtsSpan *span = &g_array_index(spans, LtsSpan, j);
      total += span->own_seconds;
      add_time(passes, span->name, span->own_seconds);
      if (*span->detail)
        add_time(functions, span->detail, span->own_seconds);
    }
  }
  review->findings->n_timed = modules->len;
  report_clock(review, LTS_FINDING_PASS, passes, total);
  report_clock(review, LTS_FINDING_SLOW_FUNCTION, functions, total);
  return TRUE;
}

gboolean lts_review_costs(LtsReview *review, GError **error) {
  g_autofree double *times = lts_store_load_compile_times(review->store, review->run, error);
  g_autofree guint64 *sizes =
      times ? lts_store_load_text_sizes(review->store, review->run, error) : NULL;
  if (!sizes)
    return FALSE;
  review_modules(review, times, sizes);
  return review_functions(review, error) && review_passes(review, sizes, times, error);
}
