#include "core/backend/link/full-lto.h"

#include "core/backend/workers/outcome.h"
#include "core/base/i18n.h"
#include "core/formats/guid.h"

#include <string.h>

#define MERGED ".llvm.merged"

typedef struct {
  const LtsIndex *index;
  GHashTable *statics; /* From a name to the LtsDefId array of the statics that have it. */
  LtsModuleId first;   /* Of those without a backend. */
} Merged;

static void list_statics(Merged *merged) {
  const LtsIndex *index = merged->index;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    gpointer name = (gpointer)index->symbols[def->symbol].name;
    if (lts_index_has_backend(index, def->module) || !lts_linkage_is_local(def->linkage))
      continue;
    if (!g_hash_table_contains(merged->statics, name))
      g_hash_table_insert(merged->statics, name, g_array_new(FALSE, FALSE, sizeof(LtsDefId)));
    g_array_append_val(g_hash_table_lookup(merged->statics, name), id);
  }
}

/* Where names clash, merging adds a number to those of statics. Such a one is told from its
 * namesakes by the module or the source file that it is met in. */
static LtsDefId find_static(const Merged *merged, const char *name, LtsModuleId module,
                            const char *file) {
  const char *dot = strrchr(name, '.');
  g_autofree char *stem = dot ? g_strndup(name, (gsize)(dot - name)) : NULL;
  const GArray *found = g_hash_table_lookup(merged->statics, name);
  if (!found && stem && dot[1 + strspn(dot + 1, G_CSET_DIGITS)] == '\0')
    found = g_hash_table_lookup(merged->statics, stem);
  for (guint i = 0; found && i < found->len; i++) {
    LtsDefId def = g_array_index(found, LtsDefId, i);
    LtsModuleId own = merged->index->defs[def].module;
    if (found->len == 1 || own == module ||
        g_str_equal(merged->index->modules[own].summary.source_file, file))
      return def;
  }
  return LTS_NONE;
}

/* Gives a function the name and the GUID that the index has, and returns its module or LTS_NONE. */
static LtsModuleId identify(const Merged *merged, const char **name, guint64 *guid,
                            LtsModuleId module, const char *file) {
  const LtsIndex *index = merged->index;
  /* Devirtualization renames a local function that it makes the target of calls. */
  g_autofree char *plain =
      g_strndup(*name, strlen(*name) - (g_str_has_suffix(*name, MERGED) ? strlen(MERGED) : 0));
  LtsSymbolId global = lts_index_find_symbol(index, lts_guid_compute(plain, NULL));
  LtsDefId def = global != LTS_NONE ? lts_symbol_get_home(index, global)
                                    : find_static(merged, plain, module, file);
  if (def == LTS_NONE)
    return LTS_NONE;
  *name = index->symbols[index->defs[def].symbol].name;
  *guid = lts_index_get_guid(index, def);
  LTS_FOR_EACH_COPY (copy, index, index->defs[def].symbol)
    if (lts_index_has_backend(index, index->defs[def].module))
      def = copy;
  return lts_index_has_backend(index, index->defs[def].module) ? LTS_NONE : index->defs[def].module;
}

/* A caller that is not known goes to the first module. */
static void share_out(const Merged *merged, const LtsOutcome *whole, LtsOutcome **outcomes) {
  for (guint i = 0; i < whole->inlines->len; i++) {
    LtsInline call = g_array_index(whole->inlines, LtsInline, i);
    LtsModuleId module = identify(merged, &call.caller, &call.caller_guid, LTS_NONE, call.file);
    identify(merged, &call.callee, &call.callee_guid, module, call.file);
    g_array_append_val(outcomes[module == LTS_NONE ? merged->first : module]->inlines, call);
  }
}

static GBytes *save_shares(const LtsOutcome *whole, const LtsIndex *index, LtsCache *cache,
                           GError **error) {
  g_autoptr(GHashTable) statics =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  Merged merged = {index, statics};
  while (lts_index_has_backend(index, merged.first))
    merged.first++;
  list_statics(&merged);
  g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)lts_outcome_free);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    g_ptr_array_add(outcomes, lts_outcome_new());
  share_out(&merged, whole, (LtsOutcome **)outcomes->pdata);
  g_autofree LtsHash *hashes = g_new0(LtsHash, index->n_modules);
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    g_autoptr(GBytes) packed =
        lts_index_has_backend(index, module) ? NULL : lts_outcome_pack(outcomes->pdata[module]);
    if (packed && !lts_cache_save_file(cache, packed, &hashes[module], error))
      return NULL;
  }
  return g_bytes_new_take(g_steal_pointer(&hashes), index->n_modules * sizeof(LtsHash));
}

LtsReply *lts_full_lto_read_remarks(const LtsFinalLink *link, GCancellable *cancellable,
                                    GError **error) {
  g_autofree char *path = lts_stage_dup_place(link->stage, LTS_FULL_LTO_REMARKS);
  LtsWorkerCall call = {&lts_request_remarks, &(LtsRemarksRequest){path},
                        _("Reading the decisions of full LTO")};
  return lts_worker_call(&call, cancellable, error);
}

GBytes *lts_full_lto_save_outcomes(const LtsFinalLink *link, const LtsIndex *index,
                                   GCancellable *cancellable, GError **error) {
  g_autoptr(LtsReply) reply = lts_full_lto_read_remarks(link, cancellable, error);
  /* No remark says what its threshold was made of, so no thresholds are needed. */
  g_autoptr(LtsOutcome) whole =
      reply ? lts_outcome_unpack(((LtsRemarksAnswer *)reply->answer)->outcome, &(LtsThresholds){0},
                                 error)
            : NULL;
  return whole ? save_shares(whole, index, link->cache, error) : NULL;
}
