/* A variant serves if its sources and files are the current ones, and its inline decisions stand.
 * It also serves if, where a source
 * differs, all that is imported from it has the same fingerprint in both versions. Its object may
 * then need that source's new checksum, and the new names of its statics.
 */
#include "core/backend/reuse/reuse.h"

#include "core/backend/reuse/checksums.h"
#include "core/backend/reuse/renaming.h"

typedef struct {
  const LtsBackendTools *tools;
  LtsFingerprints *fingerprints;
  LtsChecksumPatcher *patcher;
} Search;

/* A task for which fingerprints may help. */
typedef struct {
  LtsTask *task;
  LtsHistory *history;
} Candidate;

/* What a variant's object lacks. */
typedef struct {
  GArray *checksums; /* LtsChecksumChange */
  LtsRenaming *renaming;
  gboolean renumbered;
} Patch;

static void clear_patch(Patch *patch) {
  g_array_unref(patch->checksums);
  lts_renaming_free(patch->renaming);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Patch, clear_patch)

static void clear_candidate(gpointer candidate) {
  lts_history_free(((Candidate *)candidate)->history);
}

void lts_task_complete(LtsTask *task, const LtsProduct *product, LtsBackendFiles *files) {
  task->result->object = product->object;
  task->result->outcome = product->outcome;
  task->result->dwarf = product->dwarf;
  task->messages = g_strdup(product->messages);
  task->n_warnings = product->n_warnings;
  lts_backend_files_keep(files, product->reads);
}

/* Literals are compared by position, so the one that differs may only have moved. */
LtsRebuildCause lts_import_get_cause(const LtsIndex *index, LtsDefId import) {
  const LtsDef *def = &index->defs[import];
  if (lts_def_is_literal(index, import))
    return (LtsRebuildCause){LTS_REBUILD_IMPORTED_LITERALS};
  return (LtsRebuildCause){def->kind == LTS_KIND_VARIABLE ? LTS_REBUILD_IMPORTED_VARIABLE
                                                          : LTS_REBUILD_IMPORTED_FUNCTION,
                           index->symbols[def->symbol].name};
}

static gboolean has_split_dwarf(const LtsProduct *product) {
  return !lts_hash_equal(product->dwarf, (LtsHash){0});
}

/* Only the first variant explains a rebuild, since it is the one that the user saw last. */
static gboolean reject(const Candidate *candidate, const LtsVariant *variant, LtsRebuildKind kind,
                       const char *name) {
  if (variant == (LtsVariant *)candidate->history->variants->data)
    candidate->task->cause = (LtsRebuildCause){kind, name};
  return FALSE;
}

static gboolean reject_import(const Candidate *candidate, const LtsVariant *variant, LtsDefId def) {
  LtsRebuildCause cause = lts_import_get_cause(candidate->history->index, def);
  return reject(candidate, variant, cause.kind, cause.name);
}

static void take_product(const Search *search, LtsTask *task, const LtsProduct *product,
                         LtsRebuildKind how) {
  task->reuse = TRUE;
  task->cause = (LtsRebuildCause){how};
  lts_task_complete(task, product, search->tools->files);
}

/* Whether the variant can serve but for its sources. */
static gboolean is_at_hand(const Search *search, const Candidate *candidate,
                           const LtsVariant *variant) {
  const LtsProduct *product = &variant->product;
  LtsCache *cache = search->tools->cache;
  const char *changed = lts_backend_files_find_changed(search->tools->files, product->reads);
  if (changed)
    return reject(candidate, variant, LTS_REBUILD_FILE, changed);
  return lts_hash_equal(variant->module_names,
                        lts_history_digest_module_names(candidate->history, product)) &&
         lts_cache_has_file(cache, product->object) &&
         lts_cache_has_file(cache, product->outcome) &&
         (!has_split_dwarf(product) || lts_cache_has_file(cache, product->dwarf));
}

static gboolean try_same_inputs(const Search *search, const Candidate *candidate, GError **error) {
  const LtsHistory *history = candidate->history;
  for (guint i = 0; i < history->variants->len; i++) {
    const LtsVariant *variant = &g_array_index(history->variants, LtsVariant, i);
    if (lts_history_stands(history, variant) && lts_history_is_current(history, variant) &&
        is_at_hand(search, candidate, variant)) {
      take_product(
          search, candidate->task, &variant->product,
          lts_thresholds_equal(&variant->product.thresholds, &history->unit->config->thresholds)
              ? LTS_REBUILD_UNCHANGED
              : LTS_REBUILD_SAME_DECISIONS);
      return i == 0 || lts_history_put_first(history, variant, search->tools->cache, error);
    }
  }
  return TRUE;
}

static void want_fingerprints(const Search *search, const LtsHistory *history,
                              const LtsVariant *variant) {
  if (!lts_history_stands(history, variant))
    return;
  for (guint i = 0; i < history->sources->len; i++) {
    if (!lts_history_is_edited(history, variant, i))
      continue;
    const LtsHistorySource *source = lts_history_get_source(history, i);
    g_autofree guint64 *guids = lts_history_dup_guids(history, variant, i);
    for (guint32 def = 0; def < source->n_defs; def++) {
      lts_fingerprints_want(search->fingerprints, &lts_variant_get_source(variant, i)->bitcode,
                            guids[def]);
      lts_fingerprints_want(search->fingerprints, &source->now.bitcode,
                            lts_index_get_guid(history->index, source->defs[def]));
    }
  }
}

/* Whether the imports from that source are the same but for what this adds to `patch`. */
static gboolean compare_source(const Search *search, const Candidate *candidate,
                               const LtsVariant *variant, guint position, Patch *patch) {
  const LtsIndex *index = candidate->history->index;
  const LtsHistorySource *source = lts_history_get_source(candidate->history, position);
  const LtsModulePrints *before = lts_fingerprints_get(
      search->fingerprints, &lts_variant_get_source(variant, position)->bitcode);
  const LtsModulePrints *after = lts_fingerprints_get(search->fingerprints, &source->now.bitcode);
  g_autofree guint64 *guids = lts_history_dup_guids(candidate->history, variant, position);
  gboolean names_statics = FALSE;
  gboolean renumbered = FALSE;
  for (guint32 i = 0; i < source->n_defs; i++) {
    const LtsFingerprint *old = lts_module_prints_find(before, guids[i]);
    const LtsFingerprint *new =
        lts_module_prints_find(after, lts_index_get_guid(index, source->defs[i]));
    if (!old || !new)
      return FALSE;
    if (!lts_hash_equal(old->unnumbered, new->unnumbered))
      return reject_import(candidate, variant, source->defs[i]);
    names_statics |= old->names_statics != 0;
    renumbered |= !lts_hash_equal(old->exact, new->exact);
  }
  if (!lts_hash_equal(before->common, after->common))
    return reject(candidate, variant, LTS_REBUILD_IMPORTED_MODULE,
                  index->modules[source->module].module->name);
  if (names_statics)
    lts_renaming_add_source(patch->renaming, position, renumbered);
  patch->renumbered |= renumbered;
  LtsChecksumChange change = {source->module, before->checksum, after->checksum};
  if (memcmp(&change.before, &change.after, sizeof change.after) != 0)
    g_array_append_val(patch->checksums, change);
  return TRUE;
}

/* NULL if the object cannot be brought up to date with certainty. */
static GBytes *patch_object(const Search *search, const Candidate *candidate,
                            const LtsVariant *variant, const Patch *patch) {
  const LtsProduct *product = &variant->product;
  g_autoptr(GBytes) object =
      has_split_dwarf(product) ? NULL : lts_cache_load_file(search->tools->cache, product->object);
  if (patch->checksums->len > 0) {
    g_autoptr(GBytes) earlier = g_steal_pointer(&object);
    if (!earlier || !(object = lts_checksum_patcher_apply(search->patcher, candidate->task->unit,
                                                          earlier, patch->checksums))) {
      reject(candidate, variant, LTS_REBUILD_CHECKSUM, NULL);
      return NULL;
    }
  }
  if (lts_renaming_is_empty(patch->renaming))
    return g_steal_pointer(&object);
  GBytes *renamed = object ? lts_renaming_apply(patch->renaming, object) : NULL;
  if (!renamed)
    reject(candidate, variant, LTS_REBUILD_IMPORTED_NAMES, NULL);
  return renamed;
}

static gboolean try_same_imports(const Search *search, const Candidate *candidate,
                                 const LtsVariant *variant, GError **error) {
  const LtsHistory *history = candidate->history;
  LtsCache *cache = search->tools->cache;
  if (!lts_history_stands(history, variant))
    return TRUE;
  g_auto(Patch) patch = {g_array_new(FALSE, FALSE, sizeof(LtsChecksumChange)),
                         lts_renaming_new(history, variant)};
  for (guint i = 0; i < history->sources->len; i++)
    if (lts_history_is_edited(history, variant, i) &&
        !compare_source(search, candidate, variant, i, &patch))
      return TRUE;
  if (!is_at_hand(search, candidate, variant) ||
      !lts_hash_equal(variant->variable_order, lts_history_digest_variable_order(history)))
    return TRUE;
  LtsProduct product = variant->product;
  if (patch.checksums->len > 0 || !lts_renaming_is_empty(patch.renaming)) {
    g_autoptr(GBytes) object = patch_object(search, candidate, variant, &patch);
    if (!object)
      return TRUE;
    if (!lts_cache_save_file(cache, object, &product.object, error))
      return FALSE;
  }
  take_product(search, candidate->task, &product,
               patch.renumbered           ? LTS_REBUILD_RENUMBERED
               : patch.checksums->len > 0 ? LTS_REBUILD_NEW_CHECKSUM
                                          : LTS_REBUILD_SAME_IMPORTS);
  return lts_history_save(history, &product, variant, cache, error);
}

gboolean lts_reuse_find(const LtsBackendTools *tools, GArray *tasks, LtsUsage *usage,
                        GError **error) {
  g_autoptr(LtsFingerprints) fingerprints = lts_fingerprints_new(tools->cache);
  g_autoptr(LtsChecksumPatcher) patcher = lts_checksum_patcher_new(tools->cache);
  Search search = {tools, fingerprints, patcher};
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
  g_array_set_clear_func(candidates, clear_candidate);
  for (guint i = 0; i < tasks->len; i++) {
    LtsTask *task = &g_array_index(tasks, LtsTask, i);
    g_autoptr(LtsHistory) history = lts_history_load(task->unit, tools->cache);
    Candidate candidate = {task, history};
    if (!try_same_inputs(&search, &candidate, error))
      return FALSE;
    if (task->reuse || history->variants->len == 0)
      continue;
    for (guint at = 0; at < history->variants->len; at++)
      want_fingerprints(&search, history, &g_array_index(history->variants, LtsVariant, at));
    candidate.history = g_steal_pointer(&history);
    g_array_append_val(candidates, candidate);
  }
  if (!lts_fingerprints_take(fingerprints, tools->workers, usage, tools->cancellable, error))
    return FALSE;
  for (guint i = 0; i < candidates->len; i++) {
    const Candidate *candidate = &g_array_index(candidates, Candidate, i);
    const GArray *variants = candidate->history->variants;
    for (guint at = 0; at < variants->len && !candidate->task->reuse; at++)
      if (!try_same_imports(&search, candidate, &g_array_index(variants, LtsVariant, at), error))
        return FALSE;
  }
  return TRUE;
}
