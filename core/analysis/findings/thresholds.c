/* What lies just past a threshold, and what got past the import limit but was not inlined. */
#include "core/analysis/findings/review.h"

#include "core/engine/turns.h"

#include <math.h>

/* A miss by at most this share of the threshold is a near one. */
#define NEAR 0.1
/* A body of so few instructions is about as large as a call of it. */
#define TRIVIAL 5

/* Counts a miss, and returns the symbol's finding if none was wider. The remedy then needs
 * renewing.
 */
static LtsFinding *tally_miss(LtsReview *review, LtsFindingKind kind, LtsSymbolId symbol,
                              gint64 amount, gint64 threshold) {
  LtsFinding *finding = lts_review_tally(review, kind, symbol, 1);
  if (finding->count++ > 0 && amount <= finding->amount)
    return NULL;
  finding->amount = amount;
  finding->threshold = threshold;
  g_clear_pointer(&finding->assignment, g_free);
  return finding;
}

static void review_refusal(LtsReview *review, const LtsDecision *decision, LtsSymbolId callee) {
  const LtsInline *call = &decision->call;
  if (call->origin.call != LTS_CLASS_PLAIN || call->cost > call->threshold * (1 + NEAR) ||
      call->cost < call->threshold)
    return;
  LtsFinding *miss =
      tally_miss(review, LTS_FINDING_NEAR_INLINE, callee, call->cost, call->threshold);
  g_autoptr(LtsSettings) settings = miss ? lts_settings_copy(review->run->info->settings) : NULL;
  if (miss && lts_inline_flip(call, 0, settings))
    miss->assignment =
        g_strdup_printf("inline-threshold=%d", lts_settings_get_inline_threshold(settings));
}

static void review_import(LtsReview *review, const LtsImport *import, gboolean is_inlined) {
  const LtsDef *body = &review->index->defs[review->index->defs[import->copy].base];
  guint size = body->instructions;
  double limit = lts_settings_get(review->run->link->settings, LTS_KNOB_IMPORT_INSTR_LIMIT);
  if (import->reason == LTS_IMPORT_TOO_LARGE && import->threshold == limit &&
      !(body->flags & LTS_DEF_NO_INLINE) && size <= limit * (1 + NEAR)) {
    LtsFinding *miss =
        tally_miss(review, LTS_FINDING_NEAR_IMPORT, import->symbol, size, import->threshold);
    if (miss)
      miss->assignment = g_strdup_printf("import-instr-limit=%u", size);
  }
  if (import->reason == LTS_IMPORT_TOO_LARGE && import->hotness == LTS_HOTNESS_COLD &&
      !(body->flags & LTS_DEF_NO_INLINE) && size <= MIN(TRIVIAL, import->budget)) {
    LtsFinding *miss =
        tally_miss(review, LTS_FINDING_COLD_IMPORT, import->symbol, size, import->threshold);
    if (miss)
      miss->assignment = lts_knob_dup_assignment(LTS_KNOB_IMPORT_COLD_MULTIPLIER,
                                                 ceil(100 * (size + 0.5) / import->budget) / 100);
  }
  if (!lts_import_is_taken(import))
    return;
  review->findings->n_imports++;
  review->findings->imported_instructions += size;
  if (is_inlined)
    return;
  review->findings->n_wasted++;
  review->findings->wasted_instructions += size;
  LtsFinding *waste = lts_review_tally(review, LTS_FINDING_WASTED_IMPORT, import->symbol, size);
  waste->amount = size;
  waste->count++;
}

void lts_review_thresholds(LtsReview *review) {
  g_autoptr(GHashTable) inlined = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < review->decisions->len; i++) {
    const LtsDecision *decision = &g_array_index(review->decisions, LtsDecision, i);
    LtsSymbolId callee = lts_index_find_symbol(review->index, decision->call.callee_guid);
    if (lts_inline_is_done(&decision->call))
      g_hash_table_add(inlined, lts_pair_key(decision->module, callee));
    else if (decision->call.verdict == LTS_INLINE_TOO_COSTLY && callee != LTS_NONE)
      review_refusal(review, decision, callee);
  }
  for (LtsModuleId module = 0; module < review->index->n_modules; module++)
    for (guint32 i = 0; i < review->run->link->imports[module].n_entries; i++) {
      const LtsImport *import = &review->run->link->imports[module].entries[i];
      gpointer key = lts_pair_key(review->run->backends[module].leader, import->symbol);
      if (import->copy != LTS_NONE && !import->by_reference)
        review_import(review, import, g_hash_table_contains(inlined, key));
    }
}
