#include "core/backend/workers/inspection.h"

#include "core/backend/plan/backend-config.h"
#include "core/formats/guid.h"

typedef struct {
  const LtsRequestKind *kind;
  const LtsIndex *index;
  LtsCache *cache;
  LtsHash toolchain;
  GArray *unread; /* LtsModuleId */
  GPtrArray *answers;
} Reading;

static const LtsModule *get_unread(const Reading *reading, guint item) {
  return reading->index->modules[g_array_index(reading->unread, LtsModuleId, item)].module;
}

static LtsHash make_key(const Reading *reading, const LtsModule *module) {
  LtsHasher *hasher = lts_hasher_new(reading->kind->name);
  lts_hasher_add_hash(hasher, reading->toolchain);
  lts_hasher_add_hash(hasher, module->bitcode.content);
  return lts_hasher_finish(hasher);
}

static GBytes *prepare(guint item, gpointer data) {
  const Reading *reading = data;
  g_autoptr(GBytes) bitcode =
      lts_module_load_bitcode(get_unread(reading, item), reading->cache, NULL);
  return lts_encode(&reading->kind->request, &(LtsBlob){bitcode});
}

static gboolean finish(guint item, const LtsReply *reply, gpointer data, GError **error) {
  Reading *reading = data;
  const LtsModule *module = get_unread(reading, item);
  if (!lts_reply_check(reply, module->name, error))
    return FALSE;
  g_autoptr(GBytes) block = lts_encode(&reading->kind->answer, reply->answer);
  reading->answers->pdata[g_array_index(reading->unread, LtsModuleId, item)] =
      lts_decode(&reading->kind->answer, block);
  /* A full cache costs only the next asking's time. */
  lts_cache_save_note(reading->cache, make_key(reading, module), block, NULL);
  return TRUE;
}

GPtrArray *lts_modules_inspect(const LtsRequestKind *kind, const LtsIndex *index,
                               const guint8 *wanted, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  if (!cache)
    return NULL;
  g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func(lts_decoded_free);
  g_autoptr(GArray) unread = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  Reading reading = {kind, index, cache, lts_toolchain_get_key(), unread, answers};
  for (LtsModuleId id = 0; id < index->n_modules; id++) {
    const LtsModule *module = index->modules[id].module;
    gboolean is_wanted = !wanted || wanted[id];
    g_autoptr(GBytes) block =
        is_wanted ? lts_cache_load_note(cache, make_key(&reading, module)) : NULL;
    g_ptr_array_add(answers, lts_decode(&kind->answer, block));
    if (answers->pdata[id] || !is_wanted)
      continue;
    if (!lts_cache_has_file(cache, module->bitcode.file)) {
      lts_fail_uncached(error, module->name);
      return NULL;
    }
    g_array_append_val(unread, id);
  }
  if (unread->len == 0)
    return g_steal_pointer(&answers);
  g_autoptr(LtsWorkers) workers = lts_workers_new(MIN(g_get_num_processors(), unread->len));
  LtsBatch batch = {kind, unread->len, prepare, finish, &reading};
  return lts_workers_run(workers, &batch, cancellable, error) ? g_steal_pointer(&answers) : NULL;
}

LtsSymbolId lts_index_find_named(const LtsIndex *index, LtsModuleId module, const char *name) {
  const char *file = index->modules[module].summary.source_file;
  LtsSymbolId own = lts_index_find_symbol(index, lts_guid_compute(name, file));
  return own != LTS_NONE ? own : lts_index_find_symbol(index, lts_guid_compute(name, NULL));
}
