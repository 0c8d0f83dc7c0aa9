#include "core/backend/workers/interfaces.h"

#include "core/backend/plan/backend-config.h"
#include "core/backend/workers/workers.h"
#include "core/formats/guid.h"

static const LtsSchema use_schema = LTS_SCHEMA(
    LtsUse, LTS_MEMBER(LtsUse, name), LTS_MEMBER(LtsUse, kind), LTS_MEMBER(LtsUse, flags),
    LTS_MEMBER(LtsUse, type), LTS_MEMBER(LtsUse, size), LTS_MEMBER(LtsUse, caller),
    LTS_MEMBER(LtsUse, file), LTS_MEMBER(LtsUse, line), LTS_MEMBER(LtsUse, shape),
    LTS_MEMBER(LtsUse, constants), LTS_MEMBER(LtsUse, style), LTS_MEMBER(LtsUse, trials));
static const LtsSchema assembly_schema =
    LTS_SCHEMA(LtsInlineAssembly, LTS_MEMBER(LtsInlineAssembly, function),
               LTS_MEMBER(LtsInlineAssembly, text));

const LtsRequestKind lts_request_interface = {
    "interface", LTS_SCHEMA(LtsBlob, LTS_MEMBER(LtsBlob, bytes)),
    LTS_SCHEMA(LtsInterface, LTS_MEMBER_ARRAY(LtsInterface, uses, LtsUse, &use_schema),
               LTS_MEMBER_ARRAY(LtsInterface, assembly, LtsInlineAssembly, &assembly_schema))};

typedef struct {
  const LtsIndex *index;
  LtsCache *cache;
  LtsHash toolchain;
  GArray *unread; /* LtsModuleId */
  GPtrArray *interfaces;
} Reading;

static const LtsModule *get_unread(const Reading *reading, guint item) {
  return reading->index->modules[g_array_index(reading->unread, LtsModuleId, item)].module;
}

static LtsHash make_key(const Reading *reading, const LtsModule *module) {
  LtsHasher *hasher = lts_hasher_new("interface");
  lts_hasher_add_hash(hasher, reading->toolchain);
  lts_hasher_add_hash(hasher, module->bitcode.content);
  return lts_hasher_finish(hasher);
}

static GBytes *prepare(guint item, gpointer data) {
  const Reading *reading = data;
  g_autoptr(GBytes) bitcode =
      lts_module_load_bitcode(get_unread(reading, item), reading->cache, NULL);
  return lts_encode(&lts_request_interface.request, &(LtsBlob){bitcode});
}

static gboolean finish(guint item, const LtsReply *reply, gpointer data, GError **error) {
  Reading *reading = data;
  const LtsModule *module = get_unread(reading, item);
  if (!lts_reply_check(reply, module->name, error))
    return FALSE;
  g_autoptr(GBytes) block = lts_encode(&lts_request_interface.answer, reply->answer);
  reading->interfaces->pdata[g_array_index(reading->unread, LtsModuleId, item)] =
      lts_decode(&lts_request_interface.answer, block);
  /* A full cache costs only the next asking's time. */
  lts_cache_save_note(reading->cache, make_key(reading, module), block, NULL);
  return TRUE;
}

GPtrArray *lts_interfaces_read(const LtsIndex *index, const guint8 *wanted, LtsCache *cache,
                               GCancellable *cancellable, GError **error) {
  g_autoptr(GPtrArray) interfaces = g_ptr_array_new_with_free_func(lts_decoded_free);
  g_autoptr(GArray) unread = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  Reading reading = {index, cache, lts_toolchain_get_key(), unread, interfaces};
  for (LtsModuleId id = 0; id < index->n_modules; id++) {
    const LtsModule *module = index->modules[id].module;
    gboolean is_wanted = !wanted || wanted[id];
    g_autoptr(GBytes) block =
        is_wanted ? lts_cache_load_note(cache, make_key(&reading, module)) : NULL;
    g_ptr_array_add(interfaces, lts_decode(&lts_request_interface.answer, block));
    if (interfaces->pdata[id] || !is_wanted)
      continue;
    if (!lts_cache_has_file(cache, module->bitcode.file)) {
      lts_fail_uncached(error, module->name);
      return NULL;
    }
    g_array_append_val(unread, id);
  }
  if (unread->len == 0)
    return g_steal_pointer(&interfaces);
  g_autoptr(LtsWorkers) workers = lts_workers_new(MIN(g_get_num_processors(), unread->len));
  LtsBatch batch = {&lts_request_interface, unread->len, prepare, finish, &reading};
  return lts_workers_run(workers, &batch, cancellable, error) ? g_steal_pointer(&interfaces) : NULL;
}

LtsSymbolId lts_interface_find_symbol(const LtsIndex *index, LtsModuleId module, const char *name) {
  const char *file = index->modules[module].summary.source_file;
  LtsSymbolId own = lts_index_find_symbol(index, lts_guid_compute(name, file));
  return own != LTS_NONE ? own : lts_index_find_symbol(index, lts_guid_compute(name, NULL));
}
