/* What lies just past a threshold, and what got past the import limit but was not inlined. */
#include "core/analysis/findings/findings-private.h"

#include "core/analysis/forecast/predict.h"
#include "core/analysis/pair-key.h"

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
    LtsFinding *finding = lts_review_add(review, LTS_FINDING_NEAR_IMPORT, miss.weight, symbol);
    finding->miss.amount = (int)size;
    finding->miss.limit = (int)limit;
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
    LtsFinding *finding = lts_review_add(review, LTS_FINDING_NEAR_INLINE, miss.weight, miss.id);
    finding->miss.amount = call->cost;
    finding->miss.limit = call->threshold;
    g_autoptr(LtsSettings) settings = lts_settings_copy(review->run->info->settings);
    if (lts_inline_flip(call, settings))
      finding->assignment =
          g_strdup_printf("inline-threshold=%d", lts_settings_get_inline_threshold(settings));
  }
}

void lts_review_near_misses(LtsReview *review) {
  review_near_imports(review);
  review_near_inlines(review);
}

/* For each symbol, the modules that import it and do not inline it. */
static guint *count_waste(LtsReview *review, double *instructions) {
  const LtsIndex *index = review->index;
  LtsFindings *findings = review->findings;
  g_autoptr(GHashTable) inlined = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < review->decisions->len; i++) {
    const LtsDecision *decision = &g_array_index(review->decisions, LtsDecision, i);
    if (lts_inline_is_done(&decision->call))
      g_hash_table_add(inlined, lts_pair_key(decision->module, find_callee(review, decision)));
  }
  guint *n_modules = g_new0(guint, index->n_symbols + 1);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    for (guint32 i = 0; i < review->run->link->imports[module].n_entries; i++) {
      const LtsImport *import = &review->run->link->imports[module].entries[i];
      if (!lts_import_is_taken(import) || import->by_reference)
        continue;
      guint size = index->defs[index->defs[import->copy].base].instructions;
      findings->imported.n_functions++;
      findings->imported.instructions += size;
      if (g_hash_table_contains(inlined,
                                lts_pair_key(review->run->backends[module].leader, import->symbol)))
        continue;
      findings->imported.n_wasted++;
      findings->imported.wasted_instructions += size;
      instructions[import->symbol] += size;
      n_modules[import->symbol]++;
    }
  return n_modules;
}

void lts_review_wasted_imports(LtsReview *review) {
  g_autofree double *instructions = g_new0(double, review->index->n_symbols + 1);
  g_autofree guint *n_modules = count_waste(review, instructions);
  g_autoptr(GArray) ranked =
      lts_rank_weights(instructions, review->index->n_symbols, review->request->limit);
  for (guint i = 0; i < ranked->len; i++) {
    LtsRanked import = g_array_index(ranked, LtsRanked, i);
    LtsFinding *finding =
        lts_review_add(review, LTS_FINDING_WASTED_IMPORT, import.weight, import.id);
    finding->function.n_modules = n_modules[import.id];
    finding->function.instructions = (guint)(import.weight / n_modules[import.id]);
  }
}
