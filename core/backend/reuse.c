/* A unit's key covers everything but the content of its imports. Under that key the cache has the
 * last few *variants*: a product, and the versions of the source modules that it was made from.
 *
 * A variant serves if its sources are the current ones. It also serves if, where a source differs,
 * every definition that is imported from it has the same fingerprint in both versions.
 */
#include "core/backend/reuse.h"

#include "core/backend/checksums.h"

#include <string.h>

#define MAX_VARIANTS 6

typedef struct {
  LtsProduct product;
  LtsBitcode sources[]; /* Of all the unit's plans, end to end. */
} Variant;

typedef struct {
  LtsModuleId module;
  guint32 n_defs;
  const LtsDefId *defs;
} Source;

/* One unit's variants, the latest first. */
typedef struct {
  const LtsUnit *unit;
  const LtsIndex *index;
  GArray *sources; /* Source */
  GBytes *note;
  gsize variant_size;
  guint n_variants;
} History;

typedef struct {
  LtsCache *cache;
  LtsFingerprints *fingerprints;
  LtsChecksumPatcher *patcher;
} Search;

static History *load_history(const LtsUnit *unit, LtsCache *cache) {
  History *history = g_new(History, 1);
  *history =
      (History){unit, lts_unit_get_plan(unit, 0)->link->index,
                g_array_new(FALSE, FALSE, sizeof(Source)), lts_cache_load_note(cache, unit->key)};
  for (guint i = 0; i < unit->plans->len; i++) {
    const LtsPlan *plan = lts_unit_get_plan(unit, i);
    const LtsDefId *defs = plan->imports;
    for (guint32 next = 0; next < plan->n_sources; defs += plan->sources[next++].n_defs) {
      Source source = {plan->sources[next].module, plan->sources[next].n_defs, defs};
      g_array_append_val(history->sources, source);
    }
  }
  history->variant_size = sizeof(Variant) + history->sources->len * sizeof(LtsBitcode);
  if (history->note)
    history->n_variants = (guint)(g_bytes_get_size(history->note) / history->variant_size);
  return history;
}

static void free_history(History *history) {
  if (!history)
    return;
  g_array_unref(history->sources);
  g_bytes_unref(history->note);
  g_free(history);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, free_history)

static const Variant *get_variant(const History *history, guint position) {
  return g_bytes_get_region(history->note, 1, position * history->variant_size,
                            history->variant_size);
}

static const LtsBitcode *get_current(const History *history, guint position) {
  const Source *source = &g_array_index(history->sources, Source, position);
  return &history->index->modules[source->module].module->bitcode;
}

static gboolean is_edited(const History *history, const Variant *variant, guint position) {
  return !lts_hash_equal(variant->sources[position].content,
                         get_current(history, position)->content);
}

static gboolean has_current_sources(const History *history, const Variant *variant) {
  for (guint i = 0; i < history->sources->len; i++)
    if (is_edited(history, variant, i))
      return FALSE;
  return TRUE;
}

static gboolean has_dwarf(const LtsProduct *product) {
  return !lts_hash_equal(product->dwarf, (LtsHash){0});
}

static gboolean is_in_cache(const LtsProduct *product, LtsCache *cache) {
  return lts_cache_has_file(cache, product->object) &&
         lts_cache_has_file(cache, product->outcome) &&
         (!has_dwarf(product) || lts_cache_has_file(cache, product->dwarf));
}

static guint64 get_guid(const History *history, LtsDefId def) {
  return history->index->symbols[history->index->defs[def].symbol].guid;
}

static void want_fingerprints(Search *search, const History *history, const Variant *variant) {
  for (guint i = 0; i < history->sources->len; i++) {
    const Source *source = &g_array_index(history->sources, Source, i);
    for (guint32 def = 0; def < source->n_defs && is_edited(history, variant, i); def++) {
      guint64 guid = get_guid(history, source->defs[def]);
      lts_fingerprints_want(search->fingerprints, &variant->sources[i], guid);
      lts_fingerprints_want(search->fingerprints, get_current(history, i), guid);
    }
  }
}

static void try_same_inputs(Search *search, const History *history, LtsReuse *reuse) {
  for (guint i = 0; i < history->n_variants; i++) {
    const Variant *variant = get_variant(history, i);
    if (has_current_sources(history, variant) && is_in_cache(&variant->product, search->cache)) {
      *reuse = (LtsReuse){LTS_REUSE_SAME_INPUTS, variant->product, LTS_NONE};
      return;
    }
  }
  for (guint i = 0; i < history->n_variants; i++)
    want_fingerprints(search, history, get_variant(history, i));
}

/* Returns the first import that differs, or else lists the checksums that do. */
static LtsDefId compare_imports(Search *search, const History *history, const Variant *variant,
                                GArray *changes) {
  for (guint i = 0; i < history->sources->len; i++) {
    if (!is_edited(history, variant, i))
      continue;
    const Source *source = &g_array_index(history->sources, Source, i);
    const LtsBitcode *before = &variant->sources[i];
    const LtsBitcode *after = get_current(history, i);
    for (guint32 def = 0; def < source->n_defs; def++)
      if (!lts_fingerprints_match(search->fingerprints, before, after,
                                  get_guid(history, source->defs[def])))
        return source->defs[def];
    LtsChecksumChange change = {source->module,
                                lts_fingerprints_get_checksum(search->fingerprints, before),
                                lts_fingerprints_get_checksum(search->fingerprints, after)};
    if (memcmp(&change.before, &change.after, sizeof change.after) != 0)
      g_array_append_val(changes, change);
  }
  return LTS_NONE;
}

/* Puts a variant of the current sources first, in place of `replaced` if that is not NULL. */
static gboolean save_variant(const History *history, const LtsProduct *product,
                             const Variant *replaced, LtsCache *cache, GError **error) {
  GByteArray *note = g_byte_array_new();
  g_byte_array_append(note, (const guint8 *)product, sizeof *product);
  for (guint i = 0; i < history->sources->len; i++)
    g_byte_array_append(note, (const guint8 *)get_current(history, i), sizeof(LtsBitcode));
  for (guint i = 0; i < history->n_variants && note->len < MAX_VARIANTS * history->variant_size;
       i++) {
    const Variant *variant = get_variant(history, i);
    if (variant != replaced && !has_current_sources(history, variant))
      g_byte_array_append(note, (const guint8 *)variant, (guint)history->variant_size);
  }
  g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(note);
  return lts_cache_save_note(cache, history->unit->key, bytes, error);
}

static gboolean try_patching(Search *search, const History *history, const Variant *variant,
                             const GArray *changes, LtsReuse *reuse, GError **error) {
  LtsProduct product = variant->product;
  g_autoptr(GBytes) object =
      has_dwarf(&product) ? NULL : lts_cache_load_file(search->cache, product.object);
  g_autoptr(GBytes) patched =
      object ? lts_checksum_patcher_apply(search->patcher, history->unit, object, changes) : NULL;
  if (!patched)
    return TRUE;
  if (!lts_cache_save_file(search->cache, patched, &product.object, error))
    return FALSE;
  *reuse = (LtsReuse){LTS_REUSE_PATCHED, product, LTS_NONE};
  return save_variant(history, &product, variant, search->cache, error);
}

static gboolean try_same_imports(Search *search, const History *history, LtsReuse *reuse,
                                 GError **error) {
  if (lts_unit_get_plan(history->unit, 0)->adopted)
    return TRUE;
  for (guint i = 0; i < history->n_variants && reuse->kind == LTS_REUSE_NONE; i++) {
    const Variant *variant = get_variant(history, i);
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(LtsChecksumChange));
    LtsDefId changed = compare_imports(search, history, variant, changes);
    if (i == 0)
      reuse->changed_import = changed;
    if (changed != LTS_NONE || !is_in_cache(&variant->product, search->cache))
      continue;
    if (changes->len == 0)
      *reuse = (LtsReuse){LTS_REUSE_SAME_IMPORTS, variant->product, LTS_NONE};
    else if (!try_patching(search, history, variant, changes, reuse, error))
      return FALSE;
  }
  return TRUE;
}

LtsReuse *lts_reuse_find(GPtrArray *units, LtsCache *cache, LtsWorkers *workers, LtsUsage *usage,
                         GCancellable *cancellable, GError **error) {
  g_autoptr(LtsFingerprints) fingerprints = lts_fingerprints_new(cache);
  g_autoptr(LtsChecksumPatcher) patcher = lts_checksum_patcher_new(cache);
  Search search = {cache, fingerprints, patcher};
  g_autoptr(GPtrArray) histories = g_ptr_array_new_with_free_func((GDestroyNotify)free_history);
  g_ptr_array_set_size(histories, (int)units->len); /* Kept only where fingerprints may help. */
  g_autofree LtsReuse *reuses = g_new(LtsReuse, units->len + 1);
  for (guint i = 0; i < units->len; i++) {
    reuses[i] = (LtsReuse){.changed_import = LTS_NONE};
    g_autoptr(History) history = load_history(units->pdata[i], cache);
    try_same_inputs(&search, history, &reuses[i]);
    if (reuses[i].kind == LTS_REUSE_NONE && history->n_variants > 0)
      histories->pdata[i] = g_steal_pointer(&history);
  }
  if (!lts_fingerprints_take(fingerprints, workers, usage, cancellable, error))
    return NULL;
  for (guint i = 0; i < units->len; i++)
    if (histories->pdata[i] && !try_same_imports(&search, histories->pdata[i], &reuses[i], error))
      return NULL;
  return g_steal_pointer(&reuses);
}

gboolean lts_reuse_remember(const LtsUnit *unit, const LtsProduct *product, LtsCache *cache,
                            GError **error) {
  g_autoptr(History) history = load_history(unit, cache);
  return save_variant(history, product, NULL, cache, error);
}
