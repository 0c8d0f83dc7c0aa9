/* Calls that no summary has: those through a pointer, and those that the compiler had inlined
 * before the link. Only the bitcode shows them, so they are looked for where the question points:
 * in the caller, the module or the file that it names. */
#include "core/analysis/why/why-private.h"

#include "core/base/paths.h"

static gboolean is_vtable(const char *name) {
  return g_str_has_prefix(name, "_ZTV") || g_str_has_prefix(name, "vtable.");
}

static LtsSymbolId find_in_module(const LtsIndex *index, LtsModuleId module, const char *name) {
  const LtsIndexModule *source = &index->modules[module];
  for (guint32 i = 0; i < source->summary.n_values; i++)
    if (g_str_equal(source->summary.text + source->summary.values[i].name, name))
      return source->symbols[i];
  return LTS_NONE;
}

static const char *describe_remedy(LtsSiteKind kind) {
  if (kind == LTS_SITE_VIRTUAL)
    return _("Such a call becomes direct if the method or its class is final, if "
             "-fwhole-program-vtables with hidden visibility finds one override only, or if a "
             "profile shows one dominant target.");
  return _("Such a call becomes direct if the pointer is a constant that the backend can see, as "
           "from a const table or an inlined caller's argument, or if a profile shows one "
           "dominant target.");
}

static LtsChain *add_chain(LtsInquiry *inquiry, LtsModuleId module, const LtsSiteFacts *site) {
  LtsChain *chain = lts_inquiry_add_chain(
      inquiry, module, find_in_module(inquiry->index, module, site->caller), site->caller, site);
  if (*site->within && !g_str_equal(site->within, site->caller))
    lts_why_add_step(chain->steps, LTS_WHY_CALL, "moved",
                     _("It is written in %s, which the compiler inlined into %s."),
                     lts_names_demangle(inquiry->names, site->within), chain->caller_name);
  chain->flip.sentence = g_strdup(_("No knob changes this."));
  return chain;
}

static void add_indirect(LtsInquiry *inquiry, LtsModuleId module, const LtsSiteFacts *site,
                         LtsDefId taker) {
  LtsChain *chain = add_chain(inquiry, module, site);
  gboolean is_virtual = site->kind == LTS_SITE_VIRTUAL;
  chain->cause = is_virtual ? "virtual" : "indirect";
  LtsWhyStep *step = lts_why_add_step(
      chain->steps, LTS_WHY_CALL, chain->cause,
      is_virtual ? _("This is a virtual call. It may reach %s, which is in %s.")
                 : _("This is a call through a pointer. It may reach %s, whose address %s takes."),
      lts_inquiry_name(inquiry, inquiry->request->symbol), lts_inquiry_def_name(inquiry, taker));
  step->symbol = inquiry->index->defs[taker].symbol;
  if (*site->callee)
    lts_text_continue(&step->sentence, _("The pointer is loaded from %s."),
                      lts_names_demangle(inquiry->names, site->callee));
  lts_text_continue(&step->sentence, _("Summaries name no callee for it, so it imports nothing, "
                                       "and the inliner passes over it."));
  chain->flip.alone = g_strdup(describe_remedy(site->kind));
}

static void add_gone(LtsInquiry *inquiry, LtsModuleId module, const LtsSiteFacts *site) {
  LtsChain *chain = add_chain(inquiry, module, site);
  chain->inlined = TRUE;
  chain->cause = "inlined before the link";
  lts_why_add_step(chain->steps, LTS_WHY_INLINING, chain->cause,
                   _("The call was gone before the link: the compiler inlined it while it made %s. "
                     "Link flags have no say in that."),
                   lts_inquiry_module_name(inquiry, module));
  chain->flip.alone = g_strdup(_("Put [[clang::noinline]] before this call."));
}

static gboolean is_subject(const LtsInquiry *inquiry, const char *name) {
  if (inquiry->request->symbol == LTS_NONE)
    return g_str_equal(name, inquiry->request->gone);
  for (guint i = 0; i < inquiry->targets->len; i++)
    if (g_str_equal(name,
                    inquiry->index->symbols[g_array_index(inquiry->targets, LtsSymbolId, i)].name))
      return TRUE;
  return FALSE;
}

static gboolean is_wanted(const LtsInquiry *inquiry, const LtsSiteFacts *site) {
  LtsSymbolId caller = inquiry->request->caller;
  const char *name = caller == LTS_NONE ? NULL : inquiry->index->symbols[caller].name;
  return lts_inquiry_wants_place(inquiry, site->file, site->line) &&
         (!name || g_str_equal(site->caller, name) || g_str_equal(site->within, name));
}

static void search_module(LtsInquiry *inquiry, LtsModuleId module, LtsDefId taker) {
  const LtsFacts *facts = lts_inquiry_get_facts(inquiry, module);
  gboolean in_vtable = taker != LTS_NONE &&
                       is_vtable(inquiry->index->symbols[inquiry->index->defs[taker].symbol].name);
  for (guint i = 0; facts && i < facts->sites->len; i++) {
    const LtsSiteFacts *site = &g_array_index(facts->sites, LtsSiteFacts, i);
    if (!is_wanted(inquiry, site))
      continue;
    if (site->kind == LTS_SITE_GONE && is_subject(inquiry, site->callee))
      add_gone(inquiry, module, site);
    else if (taker != LTS_NONE && site->kind == (in_vtable ? LTS_SITE_VIRTUAL : LTS_SITE_INDIRECT))
      add_indirect(inquiry, module, site, taker);
  }
}

static LtsDefId find_taker(const LtsInquiry *inquiry) {
  LtsDefId taker = LTS_NONE;
  for (guint i = 0; i < inquiry->targets->len && taker == LTS_NONE; i++) {
    LtsSymbolId target = g_array_index(inquiry->targets, LtsSymbolId, i);
    if (inquiry->index->symbols[target].kind != LTS_KIND_VARIABLE)
      taker = lts_run_find_user(inquiry->run, target, 1 << LTS_EDGE_REF, LTS_NONE);
  }
  return taker;
}

static void note_taken_address(LtsInquiry *inquiry, LtsDefId taker) {
  LtsSymbolId holder = inquiry->index->defs[taker].symbol;
  gboolean is_virtual = is_vtable(inquiry->index->symbols[holder].name);
  LtsWhyStep *step = lts_why_add_step(
      inquiry->why->steps, LTS_WHY_CALL, is_virtual ? "virtual" : "indirect",
      is_virtual ? _("It is in %s, so virtual calls may reach it; --caller lists those of one "
                     "function.")
                 : _("%s takes its address, so calls through a pointer may reach it; --caller "
                     "lists those of one function."),
      lts_inquiry_name(inquiry, holder));
  step->symbol = holder;
}

/* The calls of that kind that the symbol itself makes. They have no callee to be asked about. */
static void note_own_calls(LtsInquiry *inquiry, LtsSiteKind kind) {
  const LtsFacts *facts = lts_inquiry_get_facts(
      inquiry, lts_symbol_get_module(inquiry->index, inquiry->request->symbol));
  const LtsSiteFacts *first = NULL;
  guint count = 0;
  for (guint i = 0; facts && i < facts->sites->len; i++) {
    const LtsSiteFacts *site = &g_array_index(facts->sites, LtsSiteFacts, i);
    if (site->kind == kind && is_subject(inquiry, site->caller) && count++ == 0)
      first = site;
  }
  if (!first)
    return;
  LtsWhyStep *step = lts_why_add_step(
      inquiry->why->steps, LTS_WHY_CALL,
      kind == LTS_SITE_VIRTUAL ? "makes virtual calls" : "makes indirect calls",
      kind == LTS_SITE_VIRTUAL
          ? lts_plural("It makes %u virtual call.", "It makes %u virtual calls.", count)
          : lts_plural("It makes %u call through a pointer.", "It makes %u calls through pointers.",
                       count),
      count);
  json_object_set_int_member(step->facts, "count", count);
  g_autofree char *file = lts_path_dup_readable(first->file);
  if (first->line)
    lts_text_continue(&step->sentence, _("The first is at %s:%u."), file, first->line);
  lts_text_continue(&step->sentence, "%s", describe_remedy(kind));
}

void lts_why_add_hidden_calls(LtsInquiry *inquiry) {
  const LtsWhyRequest *request = inquiry->request;
  const LtsIndex *index = inquiry->index;
  LtsDefId taker = find_taker(inquiry);
  if (request->caller != LTS_NONE || request->module != LTS_NONE) {
    LtsModuleId module = request->caller != LTS_NONE ? lts_symbol_get_module(index, request->caller)
                                                     : request->module;
    /* A module has too many indirect calls for each to be a likely one. */
    gboolean is_narrow = request->caller != LTS_NONE || request->file;
    if (module != LTS_NONE && (request->module == LTS_NONE || request->module == module))
      search_module(inquiry, module, is_narrow ? taker : LTS_NONE);
  } else if (request->file) {
    for (LtsModuleId module = 0; module < index->n_modules; module++)
      if (lts_path_is_named(index->modules[module].summary.source_file, request->file))
        search_module(inquiry, module, taker);
  } else {
    if (taker != LTS_NONE)
      note_taken_address(inquiry, taker);
    if (lts_symbol_get_module(index, request->symbol) == LTS_NONE)
      return;
    search_module(inquiry, lts_symbol_get_module(index, request->symbol), LTS_NONE);
    note_own_calls(inquiry, LTS_SITE_INDIRECT);
    note_own_calls(inquiry, LTS_SITE_VIRTUAL);
  }
}
