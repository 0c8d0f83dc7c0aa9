#include "core/backend/reuse/history.h"

#include "core/backend/plan/literals.h"

#define MAX_VARIANTS 6

LtsHistory *lts_history_load(const LtsUnit *unit, LtsCache *cache) {
  LtsHistory *history = g_new(LtsHistory, 1);
  *history = (LtsHistory){unit, lts_unit_get_plan(unit, 0)->link->index,
                          g_array_new(FALSE, FALSE, sizeof(LtsHistorySource)),
                          .note = lts_cache_load_note(cache, unit->key)};
  guint32 n_literals = 0;
  for (guint i = 0; i < unit->plans->len; i++) {
    const LtsPlan *plan = lts_unit_get_plan(unit, i);
    const LtsDefId *defs = plan->imports;
    for (const LtsPlanSource *from = plan->sources; from < plan->sources + plan->n_sources;
         from++) {
      LtsHistorySource source = {from->module, from->n_defs, defs, n_literals};
      g_array_append_val(history->sources, source);
      defs += from->n_defs;
      n_literals += from->n_literals;
    }
  }
  history->variant_size = sizeof(LtsVariant) + history->sources->len * sizeof(LtsBitcode) +
                          n_literals * sizeof(guint64);
  if (history->note)
    history->n_variants = (guint)(g_bytes_get_size(history->note) / history->variant_size);
  return history;
}

void lts_history_free(LtsHistory *history) {
  g_array_unref(history->sources);
  g_bytes_unref(history->note);
  g_free(history);
}

const LtsVariant *lts_history_get_variant(const LtsHistory *history, guint position) {
  return g_bytes_get_region(history->note, 1, position * history->variant_size,
                            history->variant_size);
}

static const LtsHistorySource *get_source(const LtsHistory *history, guint source) {
  return &g_array_index(history->sources, LtsHistorySource, source);
}

const LtsBitcode *lts_history_get_current(const LtsHistory *history, guint source) {
  return &history->index->modules[get_source(history, source)->module].module->bitcode;
}

gboolean lts_history_is_edited(const LtsHistory *history, const LtsVariant *variant, guint source) {
  return !lts_hash_equal(variant->sources[source].content,
                         lts_history_get_current(history, source)->content);
}

gboolean lts_history_is_current(const LtsHistory *history, const LtsVariant *variant) {
  for (guint i = 0; i < history->sources->len; i++)
    if (lts_history_is_edited(history, variant, i))
      return FALSE;
  return TRUE;
}

LtsHash lts_history_digest_variable_order(const LtsHistory *history) {
  LtsHasher *hasher = lts_hasher_new("orders of variables");
  for (guint i = 0; i < history->unit->plans->len; i++)
    lts_hasher_add_hash(hasher,
                        lts_plan_digest_variable_order(lts_unit_get_plan(history->unit, i)));
  return lts_hasher_finish(hasher);
}

guint64 *lts_history_dup_guids(const LtsHistory *history, const LtsVariant *variant, guint source) {
  const LtsHistorySource *from = get_source(history, source);
  const guint64 *literal =
      (const guint64 *)&variant->sources[history->sources->len] + from->first_literal;
  guint64 *guids = g_new(guint64, from->n_defs + 1);
  for (guint32 i = 0; i < from->n_defs; i++)
    guids[i] = lts_def_is_literal(history->index, from->defs[i])
                   ? *literal++
                   : lts_index_get_guid(history->index, from->defs[i]);
  return guids;
}

static void append_literals(GByteArray *note, const LtsIndex *index, const LtsHistorySource *from) {
  for (guint32 i = 0; i < from->n_defs; i++) {
    guint64 guid = lts_index_get_guid(index, from->defs[i]);
    if (lts_def_is_literal(index, from->defs[i]))
      g_byte_array_append(note, (const guint8 *)&guid, sizeof guid);
  }
}

gboolean lts_history_save(const LtsHistory *history, const LtsProduct *product,
                          const LtsVariant *replaced, LtsCache *cache, GError **error) {
  GByteArray *note = g_byte_array_new();
  LtsVariant head = {*product, lts_history_digest_variable_order(history)};
  g_byte_array_append(note, (const guint8 *)&head, sizeof head);
  for (guint i = 0; i < history->sources->len; i++)
    g_byte_array_append(note, (const guint8 *)lts_history_get_current(history, i),
                        sizeof(LtsBitcode));
  for (guint i = 0; i < history->sources->len; i++)
    append_literals(note, history->index, get_source(history, i));
  for (guint i = 0; i < history->n_variants && note->len < MAX_VARIANTS * history->variant_size;
       i++) {
    const LtsVariant *variant = lts_history_get_variant(history, i);
    if (variant != replaced && !lts_history_is_current(history, variant))
      g_byte_array_append(note, (const guint8 *)variant, (guint)history->variant_size);
  }
  g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(note);
  return lts_cache_save_note(cache, history->unit->key, bytes, error);
}
