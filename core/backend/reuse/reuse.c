/* A variant serves if its sources are the current ones. It also serves if, where a source differs,
 * every definition that is imported from it has the same fingerprint in both versions. Its object
 * may then need that source's new checksum, and the new numbers of its literals.
 */
#include "core/backend/reuse/reuse.h"

#include "core/backend/plan/literals.h"
#include "core/backend/reuse/checksums.h"
#include "core/backend/reuse/rivals.h"

#include <string.h>

typedef struct {
  LtsCache *cache;
  LtsFingerprints *fingerprints;
  LtsChecksumPatcher *patcher;
} Search;

/* What a variant's object lacks. */
typedef struct {
  GArray *checksums; /* LtsChecksumChange */
  LtsRenumberings numbers;
  GBytes *rivals;
  LtsMismatch mismatch; /* If it lacks more than a patch can give. */
} Patch;

static void clear_patch(Patch *patch) {
  g_array_unref(patch->checksums);
  g_array_unref(patch->numbers.literals);
  g_bytes_unref(patch->rivals);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Patch, clear_patch)

static gboolean is_set(LtsHash part) {
  return !lts_hash_equal(part, (LtsHash){0});
}

static gboolean is_in_cache(const LtsProduct *product, LtsCache *cache) {
  return lts_cache_has_file(cache, product->object) &&
         lts_cache_has_file(cache, product->outcome) &&
         (!is_set(product->dwarf) || lts_cache_has_file(cache, product->dwarf)) &&
         (!is_set(product->rivals) || lts_cache_has_file(cache, product->rivals));
}

static void want_fingerprints(Search *search, const LtsHistory *history,
                              const LtsVariant *variant) {
  for (guint i = 0; i < history->sources->len; i++) {
    if (!lts_history_is_edited(history, variant, i))
      continue;
    const LtsHistorySource *source = &g_array_index(history->sources, LtsHistorySource, i);
    g_autofree guint64 *guids = lts_history_dup_guids(history, variant, i);
    for (guint32 def = 0; def < source->n_defs; def++) {
      lts_fingerprints_want(search->fingerprints, &variant->sources[i], guids[def]);
      lts_fingerprints_want(search->fingerprints, lts_history_get_current(history, i),
                            lts_index_get_guid(history->index, source->defs[def]));
    }
  }
}

/* The next edit is explained against the first variant, so one that serves has to be that. */
static gboolean put_first(Search *search, const LtsHistory *history, const LtsVariant *variant,
                          GError **error) {
  return variant == lts_history_get_variant(history, 0) ||
         lts_history_save(history, &variant->product, variant, search->cache, error);
}

static gboolean try_same_inputs(Search *search, const LtsHistory *history, LtsReuse *reuse,
                                GError **error) {
  for (guint i = 0; i < history->n_variants; i++) {
    const LtsVariant *variant = lts_history_get_variant(history, i);
    if (lts_history_is_current(history, variant) && is_in_cache(&variant->product, search->cache)) {
      *reuse = (LtsReuse){LTS_REUSE_SAME_INPUTS, variant->product};
      return put_first(search, history, variant, error);
    }
  }
  for (guint i = 0; i < history->n_variants; i++)
    want_fingerprints(search, history, lts_history_get_variant(history, i));
  return TRUE;
}

static gboolean note_mismatch(Patch *patch, LtsMismatchKind kind, LtsDefId import) {
  patch->mismatch = (LtsMismatch){kind, import};
  return FALSE;
}

/* Whether the imports from that source are the same but for what this adds to `patch`. */
static gboolean compare_source(Search *search, const LtsHistory *history, const LtsVariant *variant,
                               guint position, Patch *patch) {
  const LtsHistorySource *source = &g_array_index(history->sources, LtsHistorySource, position);
  const LtsBitcode *before = &variant->sources[position];
  const LtsBitcode *after = lts_history_get_current(history, position);
  g_autofree guint64 *guids = lts_history_dup_guids(history, variant, position);
  guint n_earlier = patch->numbers.literals->len;
  gboolean renumbered = FALSE;
  for (guint32 i = 0; i < source->n_defs; i++) {
    LtsRenumbering import = {guids[i], source->defs[i]};
    const LtsFingerprint *old = lts_fingerprints_get(search->fingerprints, before, import.guid);
    const LtsFingerprint *new = lts_fingerprints_get(
        search->fingerprints, after, lts_index_get_guid(history->index, import.def));
    if (!old || !new)
      return note_mismatch(patch, LTS_MISMATCH_UNKNOWN, LTS_NONE);
    if (!lts_hash_equal(old->unnumbered, new->unnumbered))
      return note_mismatch(patch, LTS_MISMATCH_IMPORT, import.def);
    renumbered |= !lts_hash_equal(old->exact, new->exact);
    if (lts_def_is_literal(history->index, import.def))
      g_array_append_val(patch->numbers.literals, import);
  }
  if (!renumbered)
    g_array_set_size(patch->numbers.literals, n_earlier);
  else if (patch->numbers.literals->len == n_earlier)
    return note_mismatch(patch, LTS_MISMATCH_NAMES, LTS_NONE);
  LtsChecksumChange change = {source->module,
                              lts_fingerprints_get_checksum(search->fingerprints, before),
                              lts_fingerprints_get_checksum(search->fingerprints, after)};
  if (memcmp(&change.before, &change.after, sizeof change.after) != 0)
    g_array_append_val(patch->checksums, change);
  return TRUE;
}

/* NULL if the object cannot be brought up to date with certainty. */
static GBytes *patch_object(Search *search, const LtsHistory *history, const LtsProduct *product,
                            Patch *patch) {
  g_autoptr(GBytes) object =
      is_set(product->dwarf) ? NULL : lts_cache_load_file(search->cache, product->object);
  if (!object)
    return NULL;
  g_autoptr(GBytes) renamed = patch->numbers.literals->len == 0
                                  ? g_bytes_ref(object)
                                  : lts_elf_rename(object, lts_rename_literal, &patch->numbers);
  if (!renamed || patch->checksums->len == 0)
    return g_steal_pointer(&renamed);
  return lts_checksum_patcher_apply(search->patcher, history->unit, renamed, patch->checksums);
}

/* Whether the product's rivals keep their order. If it has any, `patch` gets their new names. */
static gboolean patch_rivals(Search *search, const LtsHistory *history, const LtsProduct *product,
                             Patch *patch) {
  if (!is_set(product->rivals))
    return TRUE;
  g_autoptr(GBytes) before = lts_cache_load_file(search->cache, product->rivals);
  patch->rivals = before ? lts_rivals_rename(before, lts_rename_literal, &patch->numbers) : NULL;
  return patch->rivals && lts_rivals_are_in_order(patch->rivals, history->unit);
}

/* For a variant whose imports are all unchanged. */
static gboolean try_patch(Search *search, const LtsHistory *history, const LtsVariant *variant,
                          Patch *patch, LtsReuse *reuse, GError **error) {
  LtsProduct product = variant->product;
  gboolean renumbered = patch->numbers.literals->len > 0;
  gboolean in_order = patch_rivals(search, history, &product, patch);
  if (in_order && !renumbered && patch->checksums->len == 0) {
    *reuse = (LtsReuse){LTS_REUSE_SAME_IMPORTS, product};
    return put_first(search, history, variant, error);
  }
  g_autoptr(GBytes) object = in_order ? patch_object(search, history, &product, patch) : NULL;
  if (!object) {
    patch->mismatch.kind = renumbered || !in_order ? LTS_MISMATCH_NAMES : LTS_MISMATCH_CHECKSUM;
    return TRUE;
  }
  if (!lts_cache_save_file(search->cache, object, &product.object, error) ||
      (patch->rivals && !lts_cache_save_file(search->cache, patch->rivals, &product.rivals, error)))
    return FALSE;
  *reuse = (LtsReuse){renumbered ? LTS_REUSE_RENUMBERED : LTS_REUSE_NEW_CHECKSUM, product};
  return lts_history_save(history, &product, variant, search->cache, error);
}

static gboolean try_variant(Search *search, const LtsHistory *history, const LtsVariant *variant,
                            LtsReuse *reuse, GError **error) {
  g_auto(Patch) patch = {g_array_new(FALSE, FALSE, sizeof(LtsChecksumChange)),
                         {history->index, g_array_new(FALSE, FALSE, sizeof(LtsRenumbering))}};
  gboolean same = TRUE;
  for (guint i = 0; i < history->sources->len && same; i++)
    same = !lts_history_is_edited(history, variant, i) ||
           compare_source(search, history, variant, i, &patch);
  if (same && is_in_cache(&variant->product, search->cache) &&
      lts_hash_equal(variant->variable_order, lts_history_digest_variable_order(history)) &&
      !try_patch(search, history, variant, &patch, reuse, error))
    return FALSE;
  if (variant == lts_history_get_variant(history, 0))
    reuse->mismatch = patch.mismatch;
  return TRUE;
}

static gboolean try_same_imports(Search *search, const LtsHistory *history, LtsReuse *reuse,
                                 GError **error) {
  for (guint i = 0; i < history->n_variants && reuse->kind == LTS_REUSE_NONE; i++)
    if (!try_variant(search, history, lts_history_get_variant(history, i), reuse, error))
      return FALSE;
  return TRUE;
}

LtsReuse *lts_reuse_find(GPtrArray *units, LtsCache *cache, LtsWorkers *workers, LtsUsage *usage,
                         GCancellable *cancellable, GError **error) {
  g_autoptr(LtsFingerprints) fingerprints = lts_fingerprints_new(cache);
  g_autoptr(LtsChecksumPatcher) patcher = lts_checksum_patcher_new(cache);
  Search search = {cache, fingerprints, patcher};
  /* Those for which fingerprints may help, and the positions of their units. */
  g_autoptr(GPtrArray) histories = g_ptr_array_new_with_free_func((GDestroyNotify)lts_history_free);
  g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(guint));
  g_autofree LtsReuse *reuses = g_new0(LtsReuse, units->len + 1);
  for (guint i = 0; i < units->len; i++) {
    g_autoptr(LtsHistory) history = lts_history_load(units->pdata[i], cache);
    if (!try_same_inputs(&search, history, &reuses[i], error))
      return NULL;
    if (reuses[i].kind == LTS_REUSE_NONE && history->n_variants > 0 &&
        !lts_unit_get_plan(history->unit, 0)->adopted) {
      g_ptr_array_add(histories, g_steal_pointer(&history));
      g_array_append_val(positions, i);
    }
  }
  if (!lts_fingerprints_take(fingerprints, workers, usage, cancellable, error))
    return NULL;
  for (guint i = 0; i < histories->len; i++)
    if (!try_same_imports(&search, histories->pdata[i], &reuses[g_array_index(positions, guint, i)],
                          error))
      return NULL;
  return g_steal_pointer(&reuses);
}
