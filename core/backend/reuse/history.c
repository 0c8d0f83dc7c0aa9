#include "core/backend/reuse/history.h"

#include "core/backend/reuse/rules.h"

#define MAX_VARIANTS 16

typedef struct {
  GArray *variants;
} Note;

static const LtsSchema product_schema =
    LTS_SCHEMA(LtsProduct, LTS_MEMBER(LtsProduct, object), LTS_MEMBER(LtsProduct, outcome),
               LTS_MEMBER(LtsProduct, dwarf), LTS_MEMBER(LtsProduct, messages),
               LTS_MEMBER(LtsProduct, n_warnings), LTS_MEMBER(LtsProduct, thresholds),
               LTS_MEMBER(LtsProduct, standing), LTS_MEMBER(LtsProduct, calls),
               LTS_MEMBER_ARRAY(LtsProduct, reads, LtsJobFile, &lts_job_file_schema),
               LTS_MEMBER_ARRAY(LtsProduct, orderings, LtsOrdering, &lts_ordering_schema));

static const LtsSchema variant_schema =
    LTS_SCHEMA(LtsVariant, LTS_MEMBER_STRUCT(LtsVariant, product, &product_schema),
               LTS_MEMBER(LtsVariant, variable_order), LTS_MEMBER(LtsVariant, module_names),
               LTS_MEMBER_ARRAY(LtsVariant, sources, LtsSourceVersion, NULL),
               LTS_MEMBER_ARRAY(LtsVariant, literals, guint64, NULL));

static const LtsSchema note_schema =
    LTS_SCHEMA(Note, LTS_MEMBER_ARRAY(Note, variants, LtsVariant, &variant_schema));

LtsHistory *lts_history_load(const LtsUnit *unit, LtsCache *cache) {
  g_autoptr(GBytes) bytes = lts_cache_load_note(cache, unit->key);
  Note *note = lts_decode(&note_schema, bytes);
  LtsHistory *history = g_new(LtsHistory, 1);
  *history = (LtsHistory){unit,
                          lts_unit_get_plan(unit, 0)->link->index,
                          g_array_new(FALSE, FALSE, sizeof(LtsHistorySource)),
                          note ? g_array_ref(note->variants)
                               : g_array_new(FALSE, FALSE, sizeof(LtsVariant)),
                          note,
                          cache};
  history->rules_stand = g_new0(gint8, history->variants->len + 1);
  guint32 n_literals = 0;
  for (guint i = 0; i < unit->plans->len; i++) {
    const LtsPlan *plan = lts_unit_get_plan(unit, i);
    const LtsDefId *defs = plan->imports;
    for (const LtsPlanSource *from = plan->sources; from < plan->sources + plan->n_sources;
         from++) {
      LtsSourceVersion now = {history->index->modules[from->module].module->bitcode,
                              lts_plan_get_digits(plan, from->module)};
      LtsHistorySource source = {from->module, now, from->n_defs, defs, n_literals};
      g_array_append_val(history->sources, source);
      defs += from->n_defs;
      n_literals += from->n_literals;
    }
  }
  return history;
}

void lts_history_free(LtsHistory *history) {
  g_array_unref(history->sources);
  g_array_unref(history->variants);
  lts_decoded_free(history->note);
  g_free(history->rules_stand);
  g_free(history);
}

gboolean lts_history_is_edited(const LtsHistory *history, const LtsVariant *variant, guint source) {
  const LtsSourceVersion *before = lts_variant_get_source(variant, source);
  const LtsSourceVersion *now = &lts_history_get_source(history, source)->now;
  return !lts_hash_equal(before->bitcode.content, now->bitcode.content) ||
         before->digits != now->digits;
}

gboolean lts_history_is_current(const LtsHistory *history, const LtsVariant *variant) {
  for (guint i = 0; i < history->sources->len; i++)
    if (lts_history_is_edited(history, variant, i))
      return FALSE;
  return TRUE;
}

gboolean lts_history_stands(const LtsHistory *history, const LtsVariant *variant) {
  const LtsProduct *product = &variant->product;
  if (!lts_standing_holds(&product->standing, &product->thresholds,
                          &history->unit->config->thresholds))
    return FALSE;
  gint8 *known = &history->rules_stand[variant - (const LtsVariant *)history->variants->data];
  if (*known == 0)
    *known = lts_unit_rules_stand(history->unit, product->calls, product->outcome, history->cache)
                 ? 1
                 : -1;
  return *known > 0;
}

LtsHash lts_history_digest_variable_order(const LtsHistory *history) {
  LtsHasher *hasher = lts_hasher_new("orders of variables");
  for (guint i = 0; i < history->unit->plans->len; i++)
    lts_hasher_add_hash(hasher,
                        lts_plan_digest_variable_order(lts_unit_get_plan(history->unit, i)));
  return lts_hasher_finish(hasher);
}

LtsHash lts_history_digest_module_names(const LtsHistory *history, const LtsProduct *product) {
  if (!*product->messages)
    return (LtsHash){0};
  const LtsIndexModule *modules = history->index->modules;
  LtsHasher *hasher = lts_hasher_new("names of modules");
  for (guint i = 0; i < history->unit->plans->len; i++)
    lts_hasher_add_text(hasher, modules[lts_unit_get_plan(history->unit, i)->module].module->name);
  for (guint i = 0; i < history->sources->len; i++)
    lts_hasher_add_text(hasher, modules[lts_history_get_source(history, i)->module].module->name);
  return lts_hasher_finish(hasher);
}

guint64 *lts_history_dup_guids(const LtsHistory *history, const LtsVariant *variant, guint source) {
  const LtsHistorySource *from = lts_history_get_source(history, source);
  guint32 literal = from->first_literal;
  guint64 *guids = g_new(guint64, from->n_defs + 1);
  for (guint32 i = 0; i < from->n_defs; i++)
    guids[i] = lts_def_is_literal(history->index, from->defs[i])
                   ? g_array_index(variant->literals, guint64, literal++)
                   : lts_index_get_guid(history->index, from->defs[i]);
  return guids;
}

static gboolean save_variants(const LtsHistory *history, const LtsVariant *first,
                              const LtsVariant *replaced, LtsCache *cache, GError **error) {
  g_autoptr(GArray) variants = g_array_new(FALSE, FALSE, sizeof(LtsVariant));
  g_array_append_vals(variants, first, 1);
  for (guint i = 0; i < history->variants->len && variants->len < MAX_VARIANTS; i++) {
    const LtsVariant *variant = &g_array_index(history->variants, LtsVariant, i);
    /* Of two variants of the same sources, the older is of use only if it has read other files,
     * or has made other decisions. */
    if (variant != replaced &&
        (variant->product.reads->len > 0 || !lts_history_is_current(history, variant) ||
         !lts_history_stands(history, variant)))
      g_array_append_vals(variants, variant, 1);
  }
  g_autoptr(GBytes) note = lts_encode(&note_schema, &(Note){variants});
  return lts_cache_save_note(cache, history->unit->key, note, error);
}

gboolean lts_history_put_first(const LtsHistory *history, const LtsVariant *variant,
                               LtsCache *cache, GError **error) {
  return save_variants(history, variant, variant, cache, error);
}

gboolean lts_history_save(const LtsHistory *history, const LtsProduct *product,
                          const LtsVariant *replaced, LtsCache *cache, GError **error) {
  g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(LtsSourceVersion));
  g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(guint64));
  for (guint i = 0; i < history->sources->len; i++) {
    const LtsHistorySource *from = lts_history_get_source(history, i);
    g_array_append_vals(sources, &from->now, 1);
    for (guint32 at = 0; at < from->n_defs; at++) {
      guint64 guid = lts_index_get_guid(history->index, from->defs[at]);
      if (lts_def_is_literal(history->index, from->defs[at]))
        g_array_append_val(literals, guid);
    }
  }
  LtsVariant variant = {*product, lts_history_digest_variable_order(history),
                        lts_history_digest_module_names(history, product), sources, literals};
  return save_variants(history, &variant, replaced, cache, error);
}
