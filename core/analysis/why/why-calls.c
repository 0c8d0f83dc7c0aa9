/* Which calls of the symbol are there?
 *
 * Summaries give the calls as the compiler left them, and each is in every backend that has its
 * caller. The inliner's decisions give the calls as they were later: a call moves when the function
 * that makes it is inlined. The two lists are joined by backend and caller.
 */
#include "core/analysis/why/why-private.h"

#include "core/analysis/whole-costs.h"
#include "core/base/order.h"

const LtsImport *lts_why_pick_import(const LtsInquiry *inquiry, const LtsImportList *imports) {
  const LtsImport *found = NULL;
  for (guint32 i = 0; i < imports->n_entries; i++)
    if (lts_ids_contain(inquiry->targets, imports->entries[i].symbol) &&
        (!found || lts_import_is_taken(&imports->entries[i])))
      found = &imports->entries[i];
  return found;
}

static guint64 rank_import(const LtsImport *import) {
  return import ? ((guint64)lts_import_is_taken(import) << 32) + import->threshold + 1 : 0;
}

/* The modules of a partition choose their imports one by one, and then share them. */
static void find_import(const LtsInquiry *inquiry, LtsCall *call) {
  gboolean is_merged = inquiry->link->partition_of != NULL;
  LtsModuleId end = is_merged ? inquiry->index->n_modules : call->module + 1;
  for (LtsModuleId module = call->module; module < end; module++) {
    if (inquiry->run->backends[module].leader != call->module)
      continue;
    const LtsImport *import = lts_why_pick_import(inquiry, &inquiry->link->imports[module]);
    if (rank_import(import) > rank_import(call->import)) {
      call->import = import;
      call->importer = module;
    }
  }
}

/* For each definition, its call of a target, or NULL. */
static const LtsEdge **find_edges(const LtsInquiry *inquiry) {
  const LtsIndex *index = inquiry->index;
  const LtsEdge **edges = g_new0(const LtsEdge *, index->n_defs + 1);
  for (LtsDefId def = 0; def < index->n_defs; def++) {
    const LtsEdge *calls = lts_index_get_calls(index, &index->defs[def]);
    for (guint32 i = 0; i < index->defs[def].n_calls; i++)
      if (lts_ids_contain(inquiry->targets, calls[i].target))
        edges[def] = &calls[i];
  }
  return edges;
}

static void add_summarized(GArray *calls, const LtsEdge *edge, LtsModuleId module,
                           LtsSymbolId caller, LtsDefId body) {
  LtsCall call = {module, caller, edge->target, body, edge};
  g_array_append_val(calls, call);
}

static GArray *list_summarized(const LtsInquiry *inquiry) {
  const LtsIndex *index = inquiry->index;
  g_autofree const LtsEdge **edges = find_edges(inquiry);
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(LtsCall));
  for (LtsDefId def = 0; def < index->n_defs; def++) {
    LtsModuleId backend = inquiry->run->backends[index->defs[def].module].leader;
    LtsSymbolId caller = index->defs[def].symbol;
    if (edges[def] && lts_run_find_own_copy(inquiry->run, caller, backend) == def)
      add_summarized(calls, edges[def], backend, caller, def);
  }
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const LtsImportList *imports = &inquiry->link->imports[module];
    for (guint32 i = 0; i < imports->n_entries; i++) {
      const LtsImport *import = &imports->entries[i];
      LtsDefId body = lts_import_is_taken(import) ? index->defs[import->copy].base : LTS_NONE;
      if (body != LTS_NONE && edges[body])
        add_summarized(calls, edges[body], inquiry->run->backends[module].leader, import->symbol,
                       body);
    }
  }
  return calls;
}

static int compare_holders(gconstpointer first, gconstpointer second) {
  const LtsCall *a = first;
  const LtsCall *b = second;
  return a->module != b->module ? LTS_COMPARE(a->module, b->module)
                                : LTS_COMPARE(a->caller, b->caller);
}

static LtsDefId find_body(const LtsInquiry *inquiry, LtsSymbolId caller, LtsModuleId module) {
  if (caller == LTS_NONE)
    return LTS_NONE;
  LtsDefId copy = lts_run_find_own_copy(inquiry->run, caller, module);
  if (copy == LTS_NONE)
    copy = lts_symbol_get_home(inquiry->index, caller);
  return copy == LTS_NONE ? LTS_NONE : inquiry->index->defs[copy].base;
}

static gboolean fared_alike(const LtsInline *a, const LtsInline *b) {
  return a->verdict == b->verdict && a->cost == b->cost && a->threshold == b->threshold &&
         g_str_equal(a->reason, b->reason);
}

/* Counts the decision with an equal one if there is one among its backend's, which come last. */
static void add_decided(GArray *calls, LtsCall call) {
  for (guint i = calls->len; i-- > 0;) {
    LtsCall *earlier = &g_array_index(calls, LtsCall, i);
    if (earlier->module != call.module)
      break;
    if (!lts_inline_has_same_site(&earlier->decision->call, &call.decision->call))
      continue;
    if (fared_alike(&earlier->decision->call, &call.decision->call)) {
      earlier->count++;
      return;
    }
    call.ordinal += earlier->count;
  }
  g_array_append_val(calls, call);
}

/* Several modules of a partition can import one caller. */
static void sort_without_repeats(GArray *calls) {
  g_array_sort(calls, compare_holders);
  LtsCall *all = (LtsCall *)calls->data;
  guint n_kept = 0;
  for (guint i = 0; i < calls->len; i++)
    if (n_kept == 0 || compare_holders(&all[n_kept - 1], &all[i]) != 0)
      all[n_kept++] = all[i];
  g_array_set_size(calls, n_kept);
}

static GArray *join_decisions(const LtsInquiry *inquiry, GArray *summarized) {
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(LtsCall));
  sort_without_repeats(summarized);
  for (guint i = 0; i < inquiry->decisions->items->len; i++) {
    const LtsDecision *decision = &g_array_index(inquiry->decisions->items, LtsDecision, i);
    LtsCall call = {decision->module,
                    lts_index_find_symbol(inquiry->index, decision->call.caller_guid)};
    guint found;
    if (g_array_binary_search(summarized, &call, compare_holders, &found)) {
      g_array_index(summarized, LtsCall, found).count++;
      call = g_array_index(summarized, LtsCall, found);
    } else {
      call.body = find_body(inquiry, call.caller, call.module);
    }
    call.callee = lts_index_find_symbol(inquiry->index, decision->call.callee_guid);
    call.decision = decision;
    call.count = 1;
    add_decided(calls, call);
  }
  for (guint i = 0; i < summarized->len; i++)
    if (g_array_index(summarized, LtsCall, i).count == 0)
      g_array_append_val(calls, g_array_index(summarized, LtsCall, i));
  return calls;
}

static gboolean is_wanted(const LtsInquiry *inquiry, const LtsCall *call) {
  const LtsWhyRequest *request = inquiry->request;
  if (request->module != LTS_NONE && inquiry->run->backends[request->module].leader != call->module)
    return FALSE;
  if (request->caller != LTS_NONE && request->caller != call->caller &&
      (call->body == LTS_NONE || call->body != find_body(inquiry, request->caller, call->module)))
    return FALSE;
  return call->decision ? lts_inquiry_wants_place(inquiry, call->decision->call.file,
                                                  call->decision->call.line)
                        : !request->file;
}

/* Calls that stayed, then those that were inlined, then those that nobody decided about. In each
 * group: the hot ones, then those that are where their author wrote them. */
static guint rank(const LtsInquiry *inquiry, const LtsCall *call) {
  static const guint by_hotness[] = {[LTS_HOTNESS_CRITICAL] = 0,
                                     [LTS_HOTNESS_HOT] = 1,
                                     [LTS_HOTNESS_NONE] = 2,
                                     [LTS_HOTNESS_UNKNOWN] = 2,
                                     [LTS_HOTNESS_COLD] = 3};
  guint group = call->decision ? lts_inline_is_done(&call->decision->call) : 2;
  gboolean is_at_home =
      call->edge && call->body == lts_symbol_get_home(inquiry->index, call->caller) &&
      inquiry->run->backends[inquiry->index->defs[call->body].module].leader == call->module;
  return group * 8 + by_hotness[call->edge ? call->edge->hotness : LTS_HOTNESS_UNKNOWN] * 2 +
         !is_at_home;
}

static int compare_ranks(gconstpointer a, gconstpointer b, gpointer inquiry) {
  return LTS_COMPARE(rank(inquiry, a), rank(inquiry, b));
}

GArray *lts_why_list_calls(const LtsInquiry *inquiry) {
  g_autoptr(GArray) summarized = list_summarized(inquiry);
  g_autoptr(GArray) all = join_decisions(inquiry, summarized);
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(LtsCall));
  for (guint i = 0; i < all->len; i++) {
    LtsCall *call = &g_array_index(all, LtsCall, i);
    if (!is_wanted(inquiry, call))
      continue;
    find_import(inquiry, call);
    g_array_append_val(calls, *call);
  }
  g_array_sort_with_data(calls, compare_ranks, (gpointer)inquiry);
  return calls;
}
