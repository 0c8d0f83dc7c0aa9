/* What lies just past a threshold, and what got past the import limit but was not inlined. */
#include "core/analysis/findings/findings-private.h"

#include "core/analysis/forecast/predict.h"

/* A miss by at most this share of the threshold is a near one. */
#define NEAR 0.1

static LtsSymbolId find_callee(const LtsReview *review, const LtsDecision *decision) {
  return lts_index_find_symbol(review->index, decision->call.callee_guid);
}

static void review_near_imports(LtsReview *review) {
  const LtsIndex *index = review->index;
  const LtsThinLink *link = review->run->link;
  double limit = lts_settings_get(link->settings, LTS_KNOB_IMPORT_INSTR_LIMIT);
  g_autofree double *n_modules = g_new0(double, index->n_defs + 1);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    for (guint32 i = 0; i < link->imports[module].n_entries; i++) {
      const LtsImport *import = &link->imports[module].entries[i];
      if (import->reason != LTS_IMPORT_TOO_LARGE || import->threshold != limit)
        continue;
      const LtsDef *body = &index->defs[index->defs[import->copy].base];
      if (!(body->flags & LTS_DEF_NO_INLINE) && body->instructions <= limit * (1 + NEAR))
        n_modules[import->copy]++;
    }
  g_autoptr(GArray) ranked = lts_rank_weights(n_modules, index->n_defs, review->request->limit);
  for (guint i = 0; i < ranked->len; i++) {
    LtsRanked miss = g_array_index(ranked, LtsRanked, i);
    LtsSymbolId symbol = index->defs[miss.id].symbol;
    guint size = index->defs[index->defs[miss.id].base].instructions;
    LtsFinding *finding = lts_review_add(
        review, LTS_FINDING_NEAR_MISS, "import", miss.weight,
        lts_plural("%s has %u instructions against a limit of %u, for %u module.",
                   "%s has %u instructions against a limit of %u, for %u modules.",
                   (gulong)miss.weight),
        lts_names_get_distinct(review->names, symbol), size, (guint)limit, (guint)miss.weight);
    finding->symbol = symbol;
    finding->assignment = g_strdup_printf("import-instr-limit=%u", size);
  }
}

static gboolean is_near_miss(const LtsReview *review, const LtsDecision *decision) {
  const LtsInline *call = &decision->call;
  LtsThresholdOrigin origin;
  return call->verdict == LTS_INLINE_TOO_COSTLY && call->cost <= call->threshold * (1 + NEAR) &&
         lts_inline_find_origin(call, review->run->info->settings, &origin) &&
         origin.call == LTS_CALL_ORDINARY && decision->cost_state == LTS_COST_WHOLE;
}

static void review_near_inlines(LtsReview *review) {
  g_autofree double *n_calls = g_new0(double, review->index->n_symbols + 1);
  g_autofree const LtsInline **costliest = g_new0(const LtsInline *, review->index->n_symbols + 1);
  for (guint i = 0; i < review->decisions->len; i++) {
    const LtsDecision *decision = &g_array_index(review->decisions, LtsDecision, i);
    LtsSymbolId callee = is_near_miss(review, decision) ? find_callee(review, decision) : LTS_NONE;
    if (callee != LTS_NONE &&
        (n_calls[callee]++ == 0 || decision->call.cost > costliest[callee]->cost))
      costliest[callee] = &decision->call;
  }
  g_autoptr(GArray) ranked =
      lts_rank_weights(n_calls, review->index->n_symbols, review->request->limit);
  for (guint i = 0; i < ranked->len; i++) {
    LtsRanked miss = g_array_index(ranked, LtsRanked, i);
    const LtsInline *call = costliest[miss.id];
    LtsFinding *finding =
        lts_review_add(review, LTS_FINDING_NEAR_MISS, "inlining", miss.weight,
                       lts_plural("%s costs %d against a threshold of %d, at %u call.",
                                  "%s costs up to %d against a threshold of %d, at %u calls.",
                                  (gulong)miss.weight),
                       lts_names_get_distinct(review->names, miss.id), call->cost, call->threshold,
                       (guint)miss.weight);
    finding->symbol = miss.id;
    g_autoptr(LtsSettings) settings = lts_settings_copy(review->run->info->settings);
    lts_inline_flip(call, settings);
    finding->assignment =
        g_strdup_printf("inline-threshold=%d", lts_settings_get_inline_threshold(settings));
  }
}

void lts_review_near_misses(LtsReview *review) {
  review_near_imports(review);
  review_near_inlines(review);
}

typedef struct {
  double *wasted; /* For each symbol, instructions over all modules. */
  guint *n_modules;
  gint64 n_imports;
  gint64 n_wasted;
  double all_instructions;
  double wasted_instructions;
} Waste;

/* `inlined_in` holds, for each symbol, one more than the latest module that inlined it. */
static void count_waste(const LtsReview *review, LtsModuleId module, const LtsModuleId *inlined_in,
                        Waste *waste) {
  const LtsImportList *imports = &review->run->link->imports[module];
  for (const LtsImport *import = imports->entries; import < imports->entries + imports->n_entries;
       import++) {
    if (!lts_import_is_taken(import) || import->by_reference)
      continue;
    guint size = review->index->defs[review->index->defs[import->copy].base].instructions;
    waste->n_imports++;
    waste->all_instructions += size;
    if (inlined_in[import->symbol] == review->run->backends[module].leader + 1)
      continue;
    waste->n_wasted++;
    waste->wasted_instructions += size;
    waste->wasted[import->symbol] += size;
    waste->n_modules[import->symbol]++;
  }
}

void lts_review_wasted_imports(LtsReview *review) {
  const LtsIndex *index = review->index;
  g_autofree LtsModuleId *inlined_in = g_new0(LtsModuleId, index->n_symbols + 1);
  g_autofree double *wasted = g_new0(double, index->n_symbols + 1);
  g_autofree guint *n_modules = g_new0(guint, index->n_symbols + 1);
  Waste waste = {wasted, n_modules};
  const LtsDecision *next = (const LtsDecision *)review->decisions->data;
  for (guint backend = 0, i = 0; backend < index->n_modules; backend++) {
    for (; i < review->decisions->len && next[i].module == backend; i++)
      if (lts_inline_is_done(&next[i].call) && find_callee(review, &next[i]) != LTS_NONE)
        inlined_in[find_callee(review, &next[i])] = backend + 1;
    for (LtsModuleId module = backend; module < index->n_modules; module++)
      if (review->run->backends[module].leader == backend)
        count_waste(review, module, inlined_in, &waste);
  }
  g_autoptr(GArray) ranked = lts_rank_weights(wasted, index->n_symbols, review->request->limit);
  for (guint i = 0; i < ranked->len; i++) {
    LtsRanked import = g_array_index(ranked, LtsRanked, i);
    guint count = n_modules[import.id];
    LtsFinding *finding = lts_review_add(
        review, LTS_FINDING_WASTED_IMPORT, "never inlined", import.weight,
        lts_plural("%s (%u instructions) is imported by %u module that does not inline it.",
                   "%s (%u instructions) is imported by %u modules that do not inline it.", count),
        lts_names_get_distinct(review->names, import.id), (guint)import.weight / count, count);
    finding->symbol = import.id;
    finding->group = g_strdup_printf(
        _("%s of %s imported functions, with %s of the imported instructions"),
        lts_format_count(waste.n_wasted).text, lts_format_count(waste.n_imports).text,
        lts_format_percent(waste.wasted_instructions / waste.all_instructions).text);
  }
}
