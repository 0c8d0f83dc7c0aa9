/* Calls that no summary has: those through a pointer, and those that the compiler had inlined
 * before the link. Only the bitcode shows them, so they are looked for where the question points:
 * in the caller, the module or the file that it names. */
#include "core/analysis/why/virtual/virtual.h"

#include "core/base/paths.h"

/* One module, as it is searched. */
typedef struct {
  LtsInquiry *inquiry;
  LtsModuleId module;
  const LtsFacts *facts;
  LtsLanguage language;
  GHashTable *symbols; /* By their names. */
} Search;

static LtsSymbolId find_symbol(const Search *search, const char *name) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(search->symbols, name)) - 1;
}

static gboolean is_subject(const Search *search, const char *name) {
  const LtsInquiry *inquiry = search->inquiry;
  LtsSymbolId asked = inquiry->request->symbol;
  if (asked == LTS_NONE)
    return g_str_equal(name, inquiry->request->gone);
  LtsSymbolId symbol = find_symbol(search, name);
  return symbol == LTS_NONE ? g_str_equal(name, inquiry->index->symbols[asked].name)
                            : inquiry->is_target[symbol];
}

static LtsChain *begin_chain(const Search *search, const LtsSiteFacts *site) {
  LtsChain *chain = lts_inquiry_begin_chain(search->inquiry, search->module,
                                            find_symbol(search, site->caller), site);
  if (*site->within)
    lts_chain_add(chain, LTS_WHY_MOVED_BY_COMPILER, .name = site->within);
  return chain;
}

static void add_inlined_call(const Search *search, const LtsSiteFacts *site) {
  LtsChain *chain = begin_chain(search, site);
  chain->inlined = TRUE;
  lts_chain_add(chain, LTS_WHY_INLINED_BEFORE_LINK, .module = search->module);
  lts_chain_add(chain,
                search->language == LTS_LANGUAGE_C ? LTS_WHY_MARK_CALL : LTS_WHY_MARK_FUNCTION,
                LTS_ORIGIN_SOURCE, search->language, .name = site->callee, .attribute = "noinline");
  lts_inquiry_end_chain(search->inquiry, chain);
  if (chain->is_detailed)
    lts_chain_add(chain, LTS_WHY_NO_KNOB);
}

static gboolean may_reach_subject(const LtsPointerCall *call) {
  for (guint i = 0; i < call->targets->len; i++)
    if (lts_inquiry_is_reached(call->inquiry, g_array_index(call->targets, LtsSymbolId, i)))
      return TRUE;
  return FALSE;
}

static gboolean is_among_direct_calls(const LtsPointerCall *call) {
  const LtsSlotResolution *slot = call->resolution;
  return slot && slot->target != LTS_NONE && call->inquiry->is_target[slot->target];
}

static void add_pointer_call(const Search *search, const LtsSiteFacts *site) {
  g_auto(LtsPointerCall) call = {0};
  if (!lts_pointer_call_open(&call, search->inquiry, search->module, site) ||
      !may_reach_subject(&call) || is_among_direct_calls(&call))
    return;
  LtsChain *chain = begin_chain(search, site);
  gboolean is_left = lts_why_explain_pointer_call(&call, chain);
  if (is_left && chain->cause == (site->kind == LTS_SITE_VIRTUAL ? LTS_WHY_VIRTUAL_CALL
                                                                 : LTS_WHY_INDIRECT_CALL))
    lts_chain_add(chain, LTS_WHY_NO_CALLEE);
  lts_inquiry_end_chain(search->inquiry, chain);
  if (chain->is_detailed)
    lts_chain_add(chain, LTS_WHY_NO_KNOB);
}

/* `firsts` leads from the facts of a chain to the first that has them. */
static void add_own_call(const Search *search, const LtsSiteFacts *site, GHashTable *firsts) {
  LtsWhy *why = search->inquiry->why;
  g_auto(LtsPointerCall) call = {0};
  if (!lts_pointer_call_open(&call, search->inquiry, search->module, site))
    return;
  LtsChain *chain = begin_chain(search, site);
  g_ptr_array_add(why->own_calls, g_ptr_array_steal_index(why->chains, why->chains->len - 1));
  lts_why_explain_pointer_call(&call, chain);
  g_autoptr(GBytes) facts = g_bytes_new(chain->facts->data, chain->facts->len * sizeof(LtsWhyFact));
  if (!g_hash_table_contains(firsts, facts))
    g_hash_table_insert(firsts, g_bytes_ref(facts), chain);
  ((LtsChain *)g_hash_table_lookup(firsts, facts))->n_alike++;
}

static gboolean is_narrowed(const LtsWhyRequest *request) {
  return request->caller != LTS_NONE || request->module != LTS_NONE || request->file;
}

static gboolean is_wanted(const LtsInquiry *inquiry, const LtsSiteFacts *site) {
  LtsSymbolId caller = inquiry->request->caller;
  const char *name = caller == LTS_NONE ? NULL : inquiry->index->symbols[caller].name;
  return lts_inquiry_wants_place(inquiry, site->file, site->line) &&
         (!name || g_str_equal(site->caller, name) || g_str_equal(site->within, name));
}

/* The calls of that kind that the symbol itself makes. They have no callee to be asked about. */
static void add_own_calls(const Search *search, LtsSiteKind kind) {
  LtsInquiry *inquiry = search->inquiry;
  g_autoptr(GHashTable) firsts =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  const LtsSiteFacts *first = NULL;
  guint count = 0;
  for (guint i = 0; i < search->facts->sites->len; i++) {
    const LtsSiteFacts *site = &g_array_index(search->facts->sites, LtsSiteFacts, i);
    if (site->kind != kind || !is_subject(search, site->caller) || !is_wanted(inquiry, site))
      continue;
    first = count++ == 0 ? site : first;
    add_own_call(search, site, firsts);
  }
  if (!first)
    return;
  gboolean is_virtual = kind == LTS_SITE_VIRTUAL;
  lts_inquiry_add(inquiry, is_virtual ? LTS_WHY_MAKES_VIRTUAL_CALLS : LTS_WHY_MAKES_INDIRECT_CALLS,
                  .count = count);
  if (first->line)
    lts_inquiry_add(inquiry, LTS_WHY_FIRST_PLACE, .file = first->file, .line = first->line);
}

/* What to look for in a module. */
typedef enum {
  FIND_INLINED = 1 << LTS_SITE_GONE,
  FIND_VIRTUAL = 1 << LTS_SITE_VIRTUAL,
  FIND_INDIRECT = 1 << LTS_SITE_INDIRECT,
  FIND_OWN = 1 << LTS_N_SITE_KINDS,
} Finds;

static void search_module(LtsInquiry *inquiry, LtsModuleId id, guint finds) {
  const LtsFacts *facts = lts_inquiry_get_facts(inquiry, id);
  if (!facts)
    return;
  const LtsIndexModule *module = &inquiry->index->modules[id];
  g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint32 i = 0; i < module->summary.n_values; i++)
    g_hash_table_insert(symbols, (gpointer)(module->summary.text + module->summary.values[i].name),
                        GUINT_TO_POINTER(module->symbols[i] + 1));
  const Search search = {inquiry, id, facts, lts_module_get_language(inquiry->index, id), symbols};
  for (guint i = 0; i < facts->sites->len; i++) {
    const LtsSiteFacts *site = &g_array_index(facts->sites, LtsSiteFacts, i);
    if (!(finds >> site->kind & 1) || !is_wanted(inquiry, site))
      continue;
    if (site->kind != LTS_SITE_GONE)
      add_pointer_call(&search, site);
    else if (is_subject(&search, site->callee))
      add_inlined_call(&search, site);
  }
  if (finds & FIND_OWN) {
    add_own_calls(&search, LTS_SITE_VIRTUAL);
    add_own_calls(&search, LTS_SITE_INDIRECT);
  }
}

/* `module` is where the call was expected, or LTS_NONE. */
static void note_no_calls(LtsInquiry *inquiry, LtsModuleId module) {
  const LtsWhyRequest *request = inquiry->request;
  lts_inquiry_add(inquiry, request->file ? LTS_WHY_NO_CALL_AT_PLACE : LTS_WHY_NO_CALL_FROM_THERE,
                  .file = request->file, .line = request->line);
  const LtsFacts *facts = module == LTS_NONE ? NULL : lts_inquiry_get_facts(inquiry, module);
  for (guint i = 0; facts && i < facts->functions->len; i++)
    if (g_array_index(facts->functions, LtsFunctionFacts, i).flags & LTS_FUNCTION_HAS_LINES)
      return;
  if (facts)
    lts_inquiry_add(inquiry, LTS_WHY_NO_DEBUG_INFO, LTS_ORIGIN_FLAG,
                    lts_module_get_language(inquiry->index, module), .module = module,
                    .attribute = "dbg");
}

/* Returns a module that the question points to, or LTS_NONE. */
static LtsModuleId search_narrowly(LtsInquiry *inquiry, guint finds) {
  const LtsWhyRequest *request = inquiry->request;
  const LtsIndex *index = inquiry->index;
  if (request->caller != LTS_NONE || request->module != LTS_NONE) {
    LtsModuleId module = request->caller != LTS_NONE ? lts_symbol_get_module(index, request->caller)
                                                     : request->module;
    /* A module has too many indirect calls for each to be a likely one. */
    gboolean is_narrow = request->caller != LTS_NONE || request->file;
    if (module != LTS_NONE && (request->module == LTS_NONE || request->module == module))
      search_module(inquiry, module, is_narrow ? finds : FIND_INLINED);
    return module;
  }
  /* A header is no module's source, so a caller's module stands for it. */
  LtsDefId user = lts_inquiry_find_user(inquiry, request->symbol, 1 << LTS_EDGE_CALL, LTS_NONE);
  LtsModuleId found = user == LTS_NONE ? LTS_NONE : index->defs[user].module;
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    if (lts_path_is_named(index->modules[module].summary.source_file, request->file))
      search_module(inquiry, found = module, finds);
  return found;
}

/* A live vtable that has the symbol, or any other definition that takes its address. */
static LtsDefId find_taker(const LtsInquiry *inquiry, gboolean vtable) {
  const LtsIndex *index = inquiry->index;
  LtsSymbolId symbol = inquiry->request->symbol;
  if (symbol == LTS_NONE || index->symbols[symbol].kind == LTS_KIND_VARIABLE)
    return LTS_NONE;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    for (guint32 i = 0; i < def->n_refs; i++)
      if (inquiry->is_target[lts_index_get_refs(index, def)[i].target] &&
          (inquiry->link->defs[id].flags & LTS_DEF_LIVE) &&
          lts_name_is_vtable(index->symbols[def->symbol].name) == vtable)
        return id;
  }
  return LTS_NONE;
}

/* Summaries list the virtual calls that are marked with their class. */
static void note_virtual_callers(LtsInquiry *inquiry) {
  const LtsIndex *index = inquiry->index;
  const LtsHierarchy *hierarchy = index->resolutions ? lts_inquiry_get_hierarchy(inquiry) : NULL;
  if (!hierarchy)
    return;
  g_autoptr(GArray) defs = lts_hierarchy_list_callers(hierarchy, inquiry->request->symbol);
  GArray *callers = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  for (guint i = 0; i < defs->len; i++) {
    LtsDefId def = g_array_index(defs, LtsDefId, i);
    if ((inquiry->link->defs[def].flags & LTS_DEF_LIVE) &&
        lts_symbol_get_home(index, index->defs[def].symbol) == def)
      g_array_append_val(callers, index->defs[def].symbol);
  }
  const GArray *kept = lts_inquiry_keep_symbols(inquiry, callers);
  if (kept->len > 0)
    lts_inquiry_add(inquiry, LTS_WHY_VIRTUAL_CALLERS, .symbols = kept);
}

void lts_why_add_hidden_calls(LtsInquiry *inquiry) {
  const LtsWhyRequest *request = inquiry->request;
  const LtsIndex *index = inquiry->index;
  LtsDefId vtable = find_taker(inquiry, TRUE);
  LtsDefId taker = find_taker(inquiry, FALSE);
  LtsModuleId home = lts_symbol_get_module(index, request->symbol);
  if (is_narrowed(request)) {
    guint finds = taker != LTS_NONE    ? FIND_VIRTUAL | FIND_INDIRECT
                  : vtable != LTS_NONE ? FIND_VIRTUAL
                                       : 0;
    LtsModuleId module = search_narrowly(inquiry, FIND_INLINED | finds);
    if (request->file && request->caller == LTS_NONE && home != LTS_NONE)
      search_module(inquiry, home, FIND_OWN);
    if (inquiry->why->chains->len == 0 && inquiry->why->own_calls->len == 0)
      note_no_calls(inquiry, module);
    return;
  }
  if (vtable != LTS_NONE) {
    lts_inquiry_add(inquiry, LTS_WHY_IN_VTABLE, .symbol = index->defs[vtable].symbol);
    note_virtual_callers(inquiry);
  }
  if (taker != LTS_NONE)
    lts_inquiry_add(inquiry, LTS_WHY_ADDRESS_TAKEN, .symbol = index->defs[taker].symbol);
  if (home != LTS_NONE)
    search_module(inquiry, home, FIND_INLINED | FIND_OWN);
}
