/* Which calls of the symbol are there?
 *
 * Summaries give the calls as the compiler left them, and each is in every backend that has its
 * caller. The inliner's decisions give the calls as they were later: a call moves when the function
 * that makes it is inlined. The two lists are joined by backend and caller.
 *
 * A function can have as many callers, copies and importers as the link has modules, so nothing
 * here searches a list for each call.
 */
#include "core/analysis/why/inquiry.h"

#include "core/analysis/pair-key.h"
#include "core/base/order.h"

const LtsImport *lts_why_pick_import(const LtsInquiry *inquiry, const LtsImportList *imports) {
  const LtsImport *found = NULL;
  for (guint32 i = 0; i < imports->n_entries; i++)
    if (inquiry->is_target[imports->entries[i].symbol] &&
        (!found || lts_import_is_taken(&imports->entries[i])))
      found = &imports->entries[i];
  return found;
}

/* The copy that the backend compiles without an import, or LTS_NONE. The first question about a
 * symbol files all its copies in `own_copies`, each plus one. */
static LtsDefId find_own_copy(const LtsInquiry *inquiry, LtsSymbolId symbol, LtsModuleId backend) {
  const LtsIndex *index = inquiry->index;
  GHashTable *copies = inquiry->own_copies;
  if (g_hash_table_add(copies, lts_pair_key(symbol, LTS_NONE)))
    LTS_FOR_EACH_COPY (copy, index, symbol) {
      gpointer key = lts_pair_key(symbol, inquiry->run->backends[index->defs[copy].module].leader);
      if (copy == index->symbols[symbol].prevailing || !g_hash_table_contains(copies, key))
        g_hash_table_insert(copies, key, GUINT_TO_POINTER(copy + 1));
    }
  return GPOINTER_TO_UINT(g_hash_table_lookup(copies, lts_pair_key(symbol, backend))) - 1;
}

static LtsDefId find_body(const LtsInquiry *inquiry, LtsSymbolId caller, LtsModuleId module) {
  if (caller == LTS_NONE)
    return LTS_NONE;
  LtsDefId copy = find_own_copy(inquiry, caller, module);
  if (copy == LTS_NONE)
    copy = lts_symbol_get_home(inquiry->index, caller);
  return copy == LTS_NONE ? LTS_NONE : inquiry->index->defs[copy].base;
}

/* Several modules of a partition can import one caller. */
static void add_summarized(GHashTable *calls, LtsCall call) {
  gpointer key = lts_pair_key(call.module, call.caller);
  if (!g_hash_table_contains(calls, key))
    g_hash_table_insert(calls, key, g_memdup2(&call, sizeof call));
}

/* From a backend and a caller to an LtsCall. */
static GHashTable *list_summarized(const LtsInquiry *inquiry) {
  const LtsIndex *index = inquiry->index;
  GHashTable *calls = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autofree const LtsEdge **edges = g_new0(const LtsEdge *, index->n_defs + 1);
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    for (guint32 i = 0; i < def->n_calls; i++)
      if (inquiry->is_target[lts_index_get_calls(index, def)[i].target])
        edges[id] = &lts_index_get_calls(index, def)[i];
    LtsModuleId backend = inquiry->run->backends[def->module].leader;
    if (edges[id] && find_own_copy(inquiry, def->symbol, backend) == id)
      add_summarized(calls, (LtsCall){backend, def->symbol, .body = id, .edge = edges[id]});
  }
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    for (guint32 i = 0; i < inquiry->link->imports[module].n_entries; i++) {
      const LtsImport *import = &inquiry->link->imports[module].entries[i];
      LtsModuleId backend = inquiry->run->backends[module].leader;
      LtsDefId id = lts_import_is_taken(import) ? index->defs[import->copy].base : LTS_NONE;
      if (id != LTS_NONE && edges[id])
        add_summarized(calls, (LtsCall){backend, import->symbol, .body = id, .edge = edges[id]});
    }
  return calls;
}

static guint hash_fate(gconstpointer decision) {
  const LtsInline *call = decision;
  return (lts_inline_hash_site(call) * 31 + call->through) * 31 + (guint)call->cost;
}

static gboolean have_same_fate(gconstpointer first, gconstpointer second) {
  const LtsInline *a = first, *b = second;
  return lts_inline_has_same_site(a, b) && a->verdict == b->verdict && a->cost == b->cost &&
         a->threshold == b->threshold && g_str_equal(a->reason, b->reason) &&
         a->through == b->through && a->origin.call == b->origin.call;
}

static gboolean have_same_chain(gconstpointer first, gconstpointer second) {
  const LtsInline *a = first, *b = second;
  return lts_inline_has_same_site(a, b) && a->through == b->through;
}

static guint hash_chain(gconstpointer decision) {
  return lts_inline_hash_site(decision) * 31 + ((const LtsInline *)decision)->through;
}

static gboolean is_wanted(const LtsInquiry *inquiry, const LtsCall *call) {
  const LtsWhyRequest *request = inquiry->request;
  if (request->module != LTS_NONE && inquiry->run->backends[request->module].leader != call->module)
    return FALSE;
  if (request->caller != LTS_NONE && request->caller != call->caller &&
      (call->body == LTS_NONE || call->body != find_body(inquiry, request->caller, call->module)))
    return FALSE;
  const LtsInline *site = call->decision ? &call->decision->call : NULL;
  return site ? lts_inquiry_wants_place(inquiry, site->file, site->line) : !request->file;
}

/* Decisions about one site that fared alike make one call. It counts them in `summarized` too. */
static void add_decided(const LtsInquiry *inquiry, GHashTable *summarized, GArray *calls) {
  g_autoptr(GHashTable) ordinals = g_hash_table_new(lts_inline_hash_site, lts_inline_has_same_site);
  g_autoptr(GHashTable) alikes = g_hash_table_new(hash_chain, have_same_chain);
  g_autoptr(GHashTable) positions = g_hash_table_new(hash_fate, have_same_fate); /* Plus one. */
  for (guint i = 0; i < inquiry->decisions->items->len; i++) {
    LtsDecision *decision = &g_array_index(inquiry->decisions->items, LtsDecision, i);
    LtsInline *site = &decision->call;
    if (i > 0 && decision[-1].module != decision->module) {
      g_hash_table_remove_all(ordinals);
      g_hash_table_remove_all(alikes);
      g_hash_table_remove_all(positions);
    }
    LtsCall call = {decision->module,
                    lts_index_find_symbol(inquiry->index, site->caller_guid),
                    lts_index_find_symbol(inquiry->index, site->callee_guid),
                    .decision = decision,
                    .ordinal = GPOINTER_TO_UINT(g_hash_table_lookup(ordinals, site)),
                    .alike = GPOINTER_TO_UINT(g_hash_table_lookup(alikes, site)),
                    .count = 1};
    g_hash_table_insert(alikes, site, GUINT_TO_POINTER(call.alike + 1));
    inquiry->has_unweighed[call.module] |= decision->is_unweighed;
    g_hash_table_insert(ordinals, site, GUINT_TO_POINTER(call.ordinal + 1));
    LtsCall *written = g_hash_table_lookup(summarized, lts_pair_key(call.module, call.caller));
    call.body = written ? written->body : find_body(inquiry, call.caller, call.module);
    if (written) {
      call.edge = written->edge;
      written->count++;
    }
    guint alike = GPOINTER_TO_UINT(g_hash_table_lookup(positions, site));
    if (alike)
      g_array_index(calls, LtsCall, alike - 1).count++;
    else if (is_wanted(inquiry, &call))
      g_hash_table_insert(positions, site, GUINT_TO_POINTER(g_array_append_val(calls, call)->len));
  }
}

static guint64 rank_import(const LtsImport *import) {
  return import ? ((guint64)lts_import_is_taken(import) << 32) + import->threshold + 1 : 0;
}

/* The modules of a partition choose their imports one by one, then share them. */
static void find_callees(const LtsInquiry *inquiry, GArray *calls) {
  g_autofree LtsCall *by_backend = g_new0(LtsCall, inquiry->index->n_modules + 1);
  for (LtsModuleId module = 0; module < inquiry->index->n_modules; module++) {
    const LtsImport *import = lts_why_pick_import(inquiry, &inquiry->link->imports[module]);
    LtsCall *best = &by_backend[inquiry->run->backends[module].leader];
    if (rank_import(import) > rank_import(best->import))
      *best = (LtsCall){.import = import, .importer = module};
  }
  for (guint i = 0; i < calls->len; i++) {
    LtsCall *call = &g_array_index(calls, LtsCall, i);
    call->callee = call->decision ? call->callee : call->edge->target;
    call->own = find_own_copy(inquiry, call->callee, call->module);
    call->import = by_backend[call->module].import;
    call->importer = by_backend[call->module].importer;
  }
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

/* Decisions keep their order. */
static int compare_calls(gconstpointer first, gconstpointer second, gpointer inquiry) {
  const LtsCall *a = first, *b = second;
  if (a->decision || rank(inquiry, a) != rank(inquiry, b))
    return LTS_COMPARE(rank(inquiry, a), rank(inquiry, b));
  return LTS_COMPARE((guint64)a->module << 32 | a->caller, (guint64)b->module << 32 | b->caller);
}

void lts_why_list_calls(const LtsInquiry *inquiry) {
  GArray *calls = g_array_set_size(inquiry->calls, 0);
  g_autoptr(GHashTable) summarized = list_summarized(inquiry);
  add_decided(inquiry, summarized, calls);
  GHashTableIter iter;
  g_hash_table_iter_init(&iter, summarized);
  for (gpointer call; g_hash_table_iter_next(&iter, NULL, &call);)
    if (((LtsCall *)call)->count == 0 && is_wanted(inquiry, call))
      g_array_append_vals(calls, call, 1);
  find_callees(inquiry, calls);
  g_array_sort_with_data(calls, compare_calls, (gpointer)inquiry);
}
