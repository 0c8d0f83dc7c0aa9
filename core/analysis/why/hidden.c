/* Calls that no summary has: those through a pointer, and those that the compiler had inlined
 * before the link. Only the bitcode shows them, so they are looked for where the question points:
 * in the caller, the module or the file that it names. */
#include "core/analysis/why/inquiry.h"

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

static gboolean is_in_vtable(const LtsIndex *index, LtsDefId taker) {
  const char *name = index->symbols[index->defs[taker].symbol].name;
  return g_str_has_prefix(name, "_ZTV") || g_str_has_prefix(name, "vtable.");
}

/* The ways to make such a call direct that the module does not use yet. */
static void add_remedies(const Search *search, LtsSiteKind kind, GArray *facts) {
  static const LtsWhyKind for_virtual[] = {[LTS_LANGUAGE_UNKNOWN] = LTS_WHY_USE_CONSTANT_POINTER,
                                           [LTS_LANGUAGE_C] = LTS_WHY_USE_FINAL,
                                           [LTS_LANGUAGE_RUST] = LTS_WHY_USE_GENERIC};
  const LtsSummary *summary = &search->inquiry->index->modules[search->module].summary;
  LtsLanguage language = search->language;
  LtsWhyKind first =
      kind == LTS_SITE_VIRTUAL ? for_virtual[language] : LTS_WHY_USE_CONSTANT_POINTER;
  g_array_append_vals(facts, &(LtsWhyFact){first, .language = language}, 1);
  if (first == LTS_WHY_USE_FINAL && !(summary->flags & LTS_SUMMARY_TYPE_TESTS))
    g_array_append_vals(facts, &(LtsWhyFact){LTS_WHY_USE_VTABLES_FLAG, .language = language}, 1);
  if (search->facts->profile_functions == 0)
    g_array_append_vals(facts, &(LtsWhyFact){LTS_WHY_USE_PROFILE, .language = language}, 1);
}

static void add_chain(const Search *search, const LtsSiteFacts *site, LtsDefId taker) {
  LtsInquiry *inquiry = search->inquiry;
  LtsChain *chain =
      lts_inquiry_begin_chain(inquiry, search->module, find_symbol(search, site->caller), site);
  if (*site->within)
    lts_chain_add(chain, LTS_WHY_MOVED_BY_COMPILER, .name = site->within);
  chain->inlined = site->kind == LTS_SITE_GONE;
  if (chain->inlined) {
    lts_chain_add(chain, LTS_WHY_INLINED_BEFORE_LINK, .module = search->module);
    lts_chain_add(
        chain, search->language == LTS_LANGUAGE_C ? LTS_WHY_MARK_CALL : LTS_WHY_MARK_FUNCTION,
        LTS_ORIGIN_SOURCE, search->language, .name = site->callee, .attribute = "noinline");
  } else {
    lts_chain_add(chain,
                  site->kind == LTS_SITE_VIRTUAL ? LTS_WHY_VIRTUAL_CALL : LTS_WHY_INDIRECT_CALL,
                  .symbol = inquiry->index->defs[taker].symbol);
    if (*site->callee)
      lts_chain_add(chain, LTS_WHY_POINTER_SOURCE, .name = site->callee);
    lts_chain_add(chain, LTS_WHY_NO_CALLEE);
    add_remedies(search, site->kind, chain->facts);
  }
  lts_inquiry_end_chain(inquiry, chain);
  if (chain->is_detailed)
    lts_chain_add(chain, LTS_WHY_NO_KNOB);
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
static void note_own_calls(const Search *search, LtsSiteKind kind) {
  LtsInquiry *inquiry = search->inquiry;
  const LtsSiteFacts *first = NULL;
  guint count = 0;
  for (guint i = 0; i < search->facts->sites->len; i++) {
    const LtsSiteFacts *site = &g_array_index(search->facts->sites, LtsSiteFacts, i);
    if (site->kind == kind && is_subject(search, site->caller) && count++ == 0)
      first = site;
  }
  if (!first)
    return;
  gboolean is_virtual = kind == LTS_SITE_VIRTUAL;
  lts_inquiry_add(inquiry, is_virtual ? LTS_WHY_MAKES_VIRTUAL_CALLS : LTS_WHY_MAKES_INDIRECT_CALLS,
                  .count = count);
  if (first->line)
    lts_inquiry_add(inquiry, LTS_WHY_FIRST_PLACE, .file = first->file, .line = first->line);
  add_remedies(search, kind, inquiry->why->facts);
}

/* With a `taker` of the symbol's address, calls through pointers count too. */
static void search_module(LtsInquiry *inquiry, LtsModuleId id, LtsDefId taker) {
  const LtsFacts *facts = lts_inquiry_get_facts(inquiry, id);
  if (!facts)
    return;
  const LtsIndexModule *module = &inquiry->index->modules[id];
  g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint32 i = 0; i < module->summary.n_values; i++)
    g_hash_table_insert(symbols, (gpointer)(module->summary.text + module->summary.values[i].name),
                        GUINT_TO_POINTER(module->symbols[i] + 1));
  const Search search = {inquiry, id, facts, lts_module_get_language(inquiry->index, id), symbols};
  LtsSiteKind through_pointer = taker == LTS_NONE                     ? LTS_N_SITE_KINDS
                                : is_in_vtable(inquiry->index, taker) ? LTS_SITE_VIRTUAL
                                                                      : LTS_SITE_INDIRECT;
  for (guint i = 0; i < facts->sites->len; i++) {
    const LtsSiteFacts *site = &g_array_index(facts->sites, LtsSiteFacts, i);
    gboolean is_gone = site->kind == LTS_SITE_GONE && is_subject(&search, site->callee);
    if ((is_gone || site->kind == through_pointer) && is_wanted(inquiry, site))
      add_chain(&search, site, taker);
  }
  if (!is_narrowed(inquiry->request)) {
    note_own_calls(&search, LTS_SITE_INDIRECT);
    note_own_calls(&search, LTS_SITE_VIRTUAL);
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
static LtsModuleId search_narrowly(LtsInquiry *inquiry, LtsDefId taker) {
  const LtsWhyRequest *request = inquiry->request;
  const LtsIndex *index = inquiry->index;
  if (request->caller != LTS_NONE || request->module != LTS_NONE) {
    LtsModuleId module = request->caller != LTS_NONE ? lts_symbol_get_module(index, request->caller)
                                                     : request->module;
    /* A module has too many indirect calls for each to be a likely one. */
    gboolean is_narrow = request->caller != LTS_NONE || request->file;
    if (module != LTS_NONE && (request->module == LTS_NONE || request->module == module))
      search_module(inquiry, module, is_narrow ? taker : LTS_NONE);
    return module;
  }
  /* A header is no module's source, so a caller's module stands for it. */
  LtsDefId user = lts_inquiry_find_user(inquiry, request->symbol, 1 << LTS_EDGE_CALL, LTS_NONE);
  LtsModuleId found = user == LTS_NONE ? LTS_NONE : index->defs[user].module;
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    if (lts_path_is_named(index->modules[module].summary.source_file, request->file))
      search_module(inquiry, found = module, taker);
  return found;
}

void lts_why_add_hidden_calls(LtsInquiry *inquiry) {
  const LtsWhyRequest *request = inquiry->request;
  const LtsIndex *index = inquiry->index;
  LtsDefId taker = LTS_NONE;
  if (request->symbol != LTS_NONE && index->symbols[request->symbol].kind != LTS_KIND_VARIABLE)
    taker = lts_inquiry_find_user(inquiry, LTS_NONE, 1 << LTS_EDGE_REF, LTS_NONE);
  if (is_narrowed(request)) {
    LtsModuleId module = search_narrowly(inquiry, taker);
    if (inquiry->why->chains->len == 0)
      note_no_calls(inquiry, module);
    return;
  }
  if (taker != LTS_NONE)
    lts_inquiry_add(inquiry, is_in_vtable(index, taker) ? LTS_WHY_IN_VTABLE : LTS_WHY_ADDRESS_TAKEN,
                    .symbol = index->defs[taker].symbol);
  LtsModuleId home = lts_symbol_get_module(index, request->symbol);
  if (home != LTS_NONE)
    search_module(inquiry, home, LTS_NONE);
}
