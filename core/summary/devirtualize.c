/* The calls that devirtualization adds.
 *
 * A summary lists a function's virtual calls by type and slot. Where a slot has a single target,
 * each such function gains a call of it, which counts as hot so that the target is imported. Slots
 * are taken in the order in which they are first met, going through the functions by GUID. The
 * calls come after liveness is settled, and keep nothing alive.
 *
 * In LLVM: addCalls() in WholeProgramDevirt.cpp.
 */
#include "core/summary/resolutions.h"

#include "core/base/flat.h"
#include "core/base/order.h"
#include "core/formats/guid.h"
#include "core/formats/promotion.h"

#include <string.h>

typedef struct {
  LtsDefId caller;
  guint64 guid; /* The caller's. */
  guint32 rank; /* First among all uses; then the slot's; then the call's among the caller's. */
  LtsSlotResolution *slot;
} Call;

static LtsSymbolId find_defined(const LtsIndex *index, const char *name, const char *source_file) {
  LtsSymbolId symbol =
      lts_index_find_symbol(index, lts_guid_compute(name + (*name == '\1'), source_file));
  return symbol != LTS_NONE && index->symbols[symbol].first_copy != LTS_NONE ? symbol : LTS_NONE;
}

/* A static has its promoted name if lld exports it, and otherwise only its own module calls it. */
static LtsSymbolId find_target(const LtsIndex *index, GHashTable *by_hash, const Call *call) {
  const char *name = call->slot->target_name;
  const LtsSummary *own = &index->modules[index->defs[call->caller].module].summary;
  LtsSymbolId target =
      own->flags & LTS_SUMMARY_FULL_LTO ? LTS_NONE : find_defined(index, name, own->source_file);
  if (target == LTS_NONE)
    target = find_defined(index, name, NULL);
  LtsPromotion promotion;
  if (target != LTS_NONE || !lts_name_find_promotion(name, &promotion))
    return target;
  const char *source_file = g_hash_table_lookup(by_hash, GSIZE_TO_POINTER(promotion.digits));
  g_autofree char *stem = g_strndup(name, (gsize)promotion.stem_length);
  return source_file ? find_defined(index, stem, source_file) : LTS_NONE;
}

static GArray *list_calls(const LtsIndex *index) {
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(Call));
  for (const LtsIndexModule *module = index->modules; module < index->modules + index->n_modules;
       module++) {
    for (guint32 i = 0; i < module->summary.n_type_uses; i++) {
      LtsTypeUse use = module->summary.type_uses[i];
      LtsDefId caller = module->first_def + use.def;
      Call call = {caller, lts_index_get_guid(index, caller), calls->len,
                   lts_resolutions_find_slot(index->resolutions, use.type, use.offset)};
      if (use.kind == LTS_TYPE_CALLED && call.slot && call.slot->kind == LTS_SLOT_SINGLE_TARGET)
        g_array_append_val(calls, call);
    }
  }
  return calls;
}

static int compare_meetings(gconstpointer first, gconstpointer second) {
  const Call *a = first, *b = second;
  return a->guid != b->guid ? LTS_COMPARE(a->guid, b->guid) : LTS_COMPARE(a->rank, b->rank);
}

static int compare_places(gconstpointer first, gconstpointer second) {
  const Call *a = first, *b = second;
  return a->caller != b->caller ? LTS_COMPARE(a->caller, b->caller) : LTS_COMPARE(a->rank, b->rank);
}

static void rank_slots(const LtsIndex *index, GArray *calls) {
  g_autoptr(GHashTable) by_hash = g_hash_table_new(NULL, NULL);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    g_hash_table_insert(by_hash, GSIZE_TO_POINTER(index->modules[module].summary.hash),
                        (gpointer)index->modules[module].summary.source_file);
  g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
  g_array_sort(calls, compare_meetings);
  for (guint i = 0; i < calls->len; i++) {
    Call *call = &g_array_index(calls, Call, i);
    if (!g_hash_table_contains(ranks, call->slot)) {
      g_hash_table_insert(ranks, call->slot, GUINT_TO_POINTER(i));
      call->slot->target = find_target(index, by_hash, call);
    }
    call->rank = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, call->slot));
  }
}

/* LLVM meets the calls of full-LTO modules first, in an order that only their IR has. */
static void follow_call_orders(const LtsIndex *index, GArray *calls) {
  for (guint i = 0; i < calls->len; i++) {
    Call *call = &g_array_index(calls, Call, i);
    const GArray *order =
        g_hash_table_lookup(index->resolutions->call_orders, GSIZE_TO_POINTER(call->guid));
    for (guint at = 0; order && call->slot->target != LTS_NONE && at < order->len; at++)
      if (g_array_index(order, guint64, at) == index->symbols[call->slot->target].guid)
        call->rank = at;
  }
}

/* LLVM takes the first copy's module for the target's. */
static LtsEdge make_edge(LtsIndex *index, const Call *call) {
  LtsSymbol *target = &index->symbols[call->slot->target];
  if (lts_def_get_part(&index->defs[target->first_copy]) !=
      lts_def_get_part(&index->defs[call->caller]))
    target->flags |= LTS_SYMBOL_DEVIRTUALIZED;
  return (LtsEdge){call->slot->target, LTS_EDGE_CALL, LTS_HOTNESS_HOT, .is_devirtualized = TRUE};
}

static void add_edges(LtsIndex *index, const GArray *calls) {
  LtsEdge *edges = lts_flat_new0(LtsEdge, (gsize)index->n_edges + calls->len);
  LtsEdge *end = edges;
  const Call *next = (const Call *)calls->data;
  const Call *last = next + calls->len;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    LtsDef *def = &index->defs[id];
    const LtsEdge *refs = lts_index_get_refs(index, def);
    LtsEdge *first = end;
    end = mempcpy(end, lts_index_get_calls(index, def), def->n_calls * sizeof *end);
    for (const LtsSlotResolution *previous = NULL; next < last && next->caller == id; next++) {
      if (next->slot != previous && next->slot->target != LTS_NONE)
        *end++ = make_edge(index, next);
      previous = next->slot;
    }
    def->first_edge = (guint32)(first - edges);
    def->n_calls = (guint32)(end - first);
    end = mempcpy(end, refs, def->n_refs * sizeof *end);
  }
  g_free(index->edges);
  index->edges = edges;
  index->n_edges = (guint32)(end - edges);
}

static void mark_jump_targets(LtsIndex *index, GHashTable *jumps) {
  GHashTableIter iter;
  g_hash_table_iter_init(&iter, jumps);
  for (gpointer guid; g_hash_table_iter_next(&iter, &guid, NULL);) {
    LtsSymbolId symbol = lts_index_find_symbol(index, GPOINTER_TO_SIZE(guid));
    if (symbol != LTS_NONE)
      index->symbols[symbol].flags |= LTS_SYMBOL_IN_JUMP_TABLE;
  }
}

gboolean lts_index_devirtualize(LtsIndex *index, GBytes *written) {
  index->resolutions = lts_resolutions_new();
  index->free_resolutions = lts_resolutions_free;
  if (!lts_resolutions_read(index->resolutions, written, FALSE))
    return FALSE;
  g_autoptr(GArray) calls = list_calls(index);
  if (calls->len > 0) {
    rank_slots(index, calls);
    follow_call_orders(index, calls);
    g_array_sort(calls, compare_places);
    add_edges(index, calls);
  }
  for (LtsJumpKind kind = 0; kind < LTS_N_JUMP_KINDS; kind++)
    mark_jump_targets(index, index->resolutions->jumps[kind]);
  return TRUE;
}
