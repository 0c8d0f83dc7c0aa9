/* Which calls of the symbol are there?
 *
 * Summaries give the calls as the compiler left them, and each is in every backend that has its
 * caller. The inliner's decisions give the calls as they were later: a call moves when the function
 * that makes it is inlined. The two lists are joined by backend and caller.
 */
#include "core/analysis/why/inquiry.h"

#include "core/analysis/whole-costs.h"
#include "core/base/order.h"

/* A function can have as many callers, copies and importers as the link has modules, so nothing
 * here searches a list for each call. */
typedef struct {
  const LtsInquiry *inquiry;
  GHashTable *own_copies; /* From a symbol and a backend to its copy there, plus one. */
} Lister;

const LtsImport *lts_why_pick_import(const LtsInquiry *inquiry, const LtsImportList *imports) {
  const LtsImport *found = NULL;
  for (guint32 i = 0; i < imports->n_entries; i++)
    if (inquiry->is_target[imports->entries[i].symbol] &&
        (!found || lts_import_is_taken(&imports->entries[i])))
      found = &imports->entries[i];
  return found;
}

static gpointer pair_with(const LtsIndex *index, LtsSymbolId symbol, LtsModuleId backend) {
  return GSIZE_TO_POINTER((gsize)symbol * (index->n_modules + 1) + backend);
}

/* As lts_run_find_own_copy(), but it goes through a symbol's copies only once. */
static LtsDefId find_own_copy(const Lister *lister, LtsSymbolId symbol, LtsModuleId backend) {
  const LtsIndex *index = lister->inquiry->index;
  GHashTable *copies = lister->own_copies;
  if (g_hash_table_insert(copies, pair_with(index, symbol, index->n_modules), NULL))
    LTS_FOR_EACH_COPY (copy, index, symbol) {
      LtsModuleId leader = lister->inquiry->run->backends[index->defs[copy].module].leader;
      gpointer key = pair_with(index, symbol, leader);
      if (copy == index->symbols[symbol].prevailing || !g_hash_table_contains(copies, key))
        g_hash_table_insert(copies, key, GUINT_TO_POINTER(copy + 1));
    }
  return GPOINTER_TO_UINT(g_hash_table_lookup(copies, pair_with(index, symbol, backend))) - 1;
}

typedef struct {
  const LtsImport *import;
  LtsModuleId importer;
} Choice;

static guint64 rank_import(const LtsImport *import) {
  return import ? ((guint64)lts_import_is_taken(import) << 32) + import->threshold + 1 : 0;
}

/* For each backend. The modules of a partition choose their imports one by one, then share them. */
static Choice *find_imports(const LtsInquiry *inquiry) {
  Choice *choices = g_new0(Choice, inquiry->index->n_modules + 1);
  for (LtsModuleId module = 0; module < inquiry->index->n_modules; module++) {
    const LtsImport *import = lts_why_pick_import(inquiry, &inquiry->link->imports[module]);
    Choice *best = &choices[inquiry->run->backends[module].leader];
    if (rank_import(import) > rank_import(best->import))
      *best = (Choice){import, module};
  }
  return choices;
}

/* For each definition, its call of a target, or NULL. */
static const LtsEdge **find_edges(const LtsInquiry *inquiry) {
  const LtsIndex *index = inquiry->index;
  const LtsEdge **edges = g_new0(const LtsEdge *, index->n_defs + 1);
  for (LtsDefId def = 0; def < index->n_defs; def++) {
    const LtsEdge *calls = lts_index_get_calls(index, &index->defs[def]);
    for (guint32 i = 0; i < index->defs[def].n_calls; i++)
      if (inquiry->is_target[calls[i].target])
        edges[def] = &calls[i];
  }
  return edges;
}

static void add_summarized(GArray *calls, const LtsEdge *edge, LtsModuleId module,
                           LtsSymbolId caller, LtsDefId body) {
  LtsCall call = {module, caller, edge->target, body, .edge = edge};
  g_array_append_val(calls, call);
}

static GArray *list_summarized(const Lister *lister) {
  const LtsInquiry *inquiry = lister->inquiry;
  const LtsIndex *index = inquiry->index;
  g_autofree const LtsEdge **edges = find_edges(inquiry);
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(LtsCall));
  for (LtsDefId def = 0; def < index->n_defs; def++) {
    LtsModuleId backend = inquiry->run->backends[index->defs[def].module].leader;
    LtsSymbolId caller = index->defs[def].symbol;
    if (edges[def] && find_own_copy(lister, caller, backend) == def)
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

static LtsDefId find_body(const Lister *lister, LtsSymbolId caller, LtsModuleId module) {
  if (caller == LTS_NONE)
    return LTS_NONE;
  LtsDefId copy = find_own_copy(lister, caller, module);
  if (copy == LTS_NONE)
    copy = lts_symbol_get_home(lister->inquiry->index, caller);
  return copy == LTS_NONE ? LTS_NONE : lister->inquiry->index->defs[copy].base;
}

static guint hash_site(gconstpointer data) {
  const LtsDecision *decision = data;
  const LtsInline *call = &decision->call;
  return (guint)call->caller_guid + decision->module * 65599 + call->line * 257 + call->column;
}

static gboolean have_same_site(gconstpointer first, gconstpointer second) {
  const LtsDecision *a = first;
  const LtsDecision *b = second;
  return a->module == b->module && lts_inline_has_same_site(&a->call, &b->call);
}

static guint hash_fate(gconstpointer decision) {
  return hash_site(decision) * 31 + (guint)((const LtsDecision *)decision)->call.cost;
}

static gboolean have_same_fate(gconstpointer first, gconstpointer second) {
  const LtsInline *a = &((const LtsDecision *)first)->call;
  const LtsInline *b = &((const LtsDecision *)second)->call;
  return have_same_site(first, second) && a->verdict == b->verdict && a->cost == b->cost &&
         a->threshold == b->threshold && g_str_equal(a->reason, b->reason);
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

/* Decisions about one site that fared alike make one call. */
static GArray *join_decisions(const Lister *lister, GArray *summarized) {
  const LtsInquiry *inquiry = lister->inquiry;
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(LtsCall));
  g_autoptr(GHashTable) counts = g_hash_table_new(hash_site, have_same_site);
  g_autoptr(GHashTable) positions = g_hash_table_new(hash_fate, have_same_fate);
  sort_without_repeats(summarized);
  for (guint i = 0; i < inquiry->decisions->items->len; i++) {
    LtsDecision *decision = &g_array_index(inquiry->decisions->items, LtsDecision, i);
    guint ordinal = GPOINTER_TO_UINT(g_hash_table_lookup(counts, decision));
    g_hash_table_insert(counts, decision, GUINT_TO_POINTER(ordinal + 1));
    gpointer position;
    if (g_hash_table_lookup_extended(positions, decision, NULL, &position)) {
      g_array_index(calls, LtsCall, GPOINTER_TO_UINT(position)).count++;
      continue;
    }
    LtsCall call = {decision->module,
                    lts_index_find_symbol(inquiry->index, decision->call.caller_guid)};
    guint found;
    if (g_array_binary_search(summarized, &call, compare_holders, &found)) {
      g_array_index(summarized, LtsCall, found).count++;
      call = g_array_index(summarized, LtsCall, found);
    } else {
      call.body = find_body(lister, call.caller, call.module);
    }
    call.callee = lts_index_find_symbol(inquiry->index, decision->call.callee_guid);
    call.decision = decision;
    call.ordinal = ordinal;
    call.count = 1;
    g_hash_table_insert(positions, decision, GUINT_TO_POINTER(calls->len));
    g_array_append_val(calls, call);
  }
  for (guint i = 0; i < summarized->len; i++)
    if (g_array_index(summarized, LtsCall, i).count == 0)
      g_array_append_val(calls, g_array_index(summarized, LtsCall, i));
  return calls;
}

static gboolean is_wanted(const Lister *lister, const LtsCall *call) {
  const LtsInquiry *inquiry = lister->inquiry;
  const LtsWhyRequest *request = inquiry->request;
  if (request->module != LTS_NONE && inquiry->run->backends[request->module].leader != call->module)
    return FALSE;
  if (request->caller != LTS_NONE && request->caller != call->caller &&
      (call->body == LTS_NONE || call->body != find_body(lister, request->caller, call->module)))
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
  g_autoptr(GHashTable) own_copies = g_hash_table_new(NULL, NULL);
  const Lister lister = {inquiry, own_copies};
  g_autoptr(GArray) summarized = list_summarized(&lister);
  g_autoptr(GArray) all = join_decisions(&lister, summarized);
  g_autofree Choice *choices = find_imports(inquiry);
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(LtsCall));
  for (guint i = 0; i < all->len; i++) {
    LtsCall *call = &g_array_index(all, LtsCall, i);
    if (!is_wanted(&lister, call))
      continue;
    call->own = find_own_copy(&lister, call->callee, call->module);
    call->import = choices[call->module].import;
    call->importer = choices[call->module].importer;
    g_array_append_val(calls, *call);
  }
  g_array_sort_with_data(calls, compare_ranks, (gpointer)inquiry);
  return calls;
}
