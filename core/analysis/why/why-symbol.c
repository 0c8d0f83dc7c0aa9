/* The steps about the symbol itself: who defines it, what keeps it alive, who can see it, and what
 * is left of it. */
#include "core/analysis/why/why-private.h"

#include "core/analysis/why/provider.h"
#include "core/base/format.h"
#include "core/base/paths.h"

#define ADD_STEP(stage, ...) lts_why_add_step(inquiry->why->steps, stage, __VA_ARGS__)

static void explain_foreign(LtsInquiry *inquiry, LtsSymbolId symbol) {
  const LtsSymbol *found = &inquiry->index->symbols[symbol];
  const LtsInput *provider =
      inquiry->may_read ? lts_find_provider(inquiry->run, found->name) : NULL;
  g_autofree char *path = provider ? lts_path_dup_readable(provider->path) : NULL;
  LtsWhyStep *step;
  if (found->kind == LTS_KIND_IFUNC)
    step = ADD_STEP(LTS_WHY_RESOLUTION, "ifunc",
                    _("It is an ifunc: its code is chosen when the program is loaded."));
  else if (provider && provider->kind == LTS_INPUT_SHARED)
    step = ADD_STEP(LTS_WHY_RESOLUTION, "shared library", _("The shared library %s defines it."),
                    path);
  else if (provider)
    step = ADD_STEP(LTS_WHY_RESOLUTION, "native code", _("Native code in %s defines it."), path);
  else if ((found->flags & LTS_SYMBOL_FINAL) || found->first_copy != LTS_NONE)
    step = ADD_STEP(LTS_WHY_RESOLUTION, "native code", _("Native code in this link defines it."));
  else
    step = ADD_STEP(LTS_WHY_RESOLUTION, "external",
                    _("No bitcode defines it; it is left to native code or a shared library."));
  if (found->first_copy != LTS_NONE)
    lts_text_continue(&step->sentence, _("The linker chose that over the bitcode in %s."),
                      lts_inquiry_def_module_name(inquiry, found->first_copy));
}

static void explain_definition(LtsInquiry *inquiry, LtsDefId home) {
  const LtsIndex *index = inquiry->index;
  const LtsDef *def = &index->defs[home];
  const char *module = lts_inquiry_def_module_name(inquiry, home);
  const char *linkage = lts_linkage_get_name(def->linkage);
  LtsWhyStep *step;
  if (def->base != home) {
    step = ADD_STEP(LTS_WHY_RESOLUTION, "alias", _("%s defines it as an alias of %s."), module,
                    index->symbols[index->defs[def->base].symbol].name);
    step->symbol = index->defs[def->base].symbol;
  } else if (def->kind == LTS_KIND_FUNCTION) {
    step = ADD_STEP(LTS_WHY_RESOLUTION, "bitcode",
                    lts_plural("%s defines it, with %s linkage and %u instruction.",
                               "%s defines it, with %s linkage and %u instructions.",
                               def->instructions),
                    module, linkage, def->instructions);
    json_object_set_int_member(step->facts, "instructions", def->instructions);
  } else {
    step = ADD_STEP(LTS_WHY_RESOLUTION, "bitcode", _("%s defines this variable, with %s linkage."),
                    module, linkage);
  }
  guint n_copies = 0;
  LTS_FOR_EACH_COPY (copy, index, def->symbol)
    n_copies++;
  json_object_set_string_member(step->facts, "linkage", linkage);
  json_object_set_int_member(step->facts, "copies", n_copies);
  if (n_copies > 1 && index->symbols[def->symbol].prevailing == home)
    lts_text_continue(&step->sentence, _("The linker chose this one of %u copies."), n_copies);
}

static const char *describe_root(LtsLiveness liveness) {
  switch (liveness) {
  case LTS_LIVE_VISIBLE:
    return _("%s is a root: native code refers to it, or the program exports it.");
  case LTS_LIVE_USED:
    return _("%s is a root: it has the attribute “used”.");
  case LTS_LIVE_LIBCALL:
    return _("%s is a root: the code generator may call it as part of the runtime library.");
  case LTS_LIVE_IN_ASSEMBLY:
    return _("%s is a root: top-level assembly names it.");
  case LTS_LIVE_ESCAPED:
    return _("%s is a root: only some modules write its name with a leading \\1.");
  case LTS_LIVE_UNSUMMARIZED:
    return _("%s is a root: a module without a summary names it.");
  default:
    return _("%s is a root: the compiler marked it, as it does constructors and their tables.");
  }
}

static void explain_path(LtsInquiry *inquiry, LtsSymbolId symbol) {
  const LtsSymbolFate *fates = inquiry->link->symbols;
  g_autoptr(GString) path = g_string_new(lts_inquiry_name(inquiry, symbol));
  g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  LtsSymbolId root = symbol;
  for (g_array_append_val(members, root); fates[root].liveness == LTS_LIVE_REACHED;
       g_array_append_val(members, root)) {
    root = inquiry->index->defs[fates[root].reached_from].symbol;
    g_string_prepend(g_string_prepend(path, " → "), lts_inquiry_name(inquiry, root));
  }
  LtsWhyStep *step = ADD_STEP(LTS_WHY_LIVENESS, lts_liveness_get_name(fates[symbol].liveness),
                              describe_root(fates[root].liveness), lts_inquiry_name(inquiry, root));
  if (root != symbol) {
    lts_text_continue(&step->sentence, _("It is reached from there: %s."), path->str);
    step->symbol = g_array_index(members, LtsSymbolId, 1);
  }
  JsonArray *names = json_array_new();
  for (guint i = members->len; i-- > 0;) {
    g_autofree char *name =
        g_utf8_make_valid(inquiry->index->symbols[g_array_index(members, LtsSymbolId, i)].name, -1);
    json_array_add_string_element(names, name);
  }
  json_object_set_array_member(step->facts, "path", names);
}

static void explain_liveness(LtsInquiry *inquiry, LtsSymbolId symbol) {
  LtsLiveness liveness = inquiry->link->symbols[symbol].liveness;
  const char *cause = lts_liveness_get_name(liveness);
  if (liveness == LTS_DEAD)
    ADD_STEP(LTS_WHY_LIVENESS, cause, _("It is dead: no root of the program leads to it."));
  else if (liveness == LTS_LIVE_NO_ROOTS && inquiry->link->settings->mode == LTS_MODE_NONE)
    ADD_STEP(LTS_WHY_LIVENESS, cause,
             _("It counts as live, since the mode “none” does not look at the whole program."));
  else if (liveness == LTS_LIVE_NO_ROOTS)
    ADD_STEP(LTS_WHY_LIVENESS, cause,
             _("It counts as live: the link has no root in bitcode, so nothing is stripped."));
  else
    explain_path(inquiry, symbol);
}

static void explain_scope(LtsInquiry *inquiry, LtsDefId home) {
  LtsScopeReason reason = lts_scope_explain(inquiry->run, inquiry->names, home);
  if (!reason.sentence)
    return;
  ADD_STEP(LTS_WHY_SCOPE, lts_scope_get_name(inquiry->link->defs[home].scope), "%s",
           reason.sentence)
      ->symbol = reason.other;
  g_free(reason.sentence);
}

/* A function's imports are in the chains of its calls. */
static void explain_variable_imports(LtsInquiry *inquiry, LtsSymbolId symbol) {
  const LtsImport *example = NULL;
  guint count = 0;
  for (LtsModuleId module = 0; module < inquiry->index->n_modules; module++) {
    const LtsImport *import = lts_thin_link_find_import(inquiry->link, module, symbol);
    if (import && (!example || import->reason == example->reason)) {
      example = import;
      count++;
    }
  }
  if (example)
    ADD_STEP(LTS_WHY_IMPORT, lts_import_reason_get_name(example->reason),
             lts_import_is_taken(example)
                 ? lts_plural("%u module imports its definition (%s).",
                              "%u modules import its definition (%s).", count)
                 : lts_plural("%u module cannot import its definition (%s).",
                              "%u modules cannot import its definition (%s).", count),
             count, _(lts_import_reason_get_name(example->reason)));
}

static void explain_remains(LtsInquiry *inquiry, LtsDefId home) {
  const LtsDef *body = &inquiry->index->defs[inquiry->index->defs[home].base];
  const GArray *sizes = inquiry->sizes;
  if (sizes->len > 0) {
    const LtsSize *size = &g_array_index(sizes, LtsSize, 0);
    for (guint i = 1; i < sizes->len; i++)
      if (g_array_index(sizes, LtsSize, i).module == inquiry->run->backends[body->module].leader)
        size = &g_array_index(sizes, LtsSize, i);
    LtsWhyStep *step = ADD_STEP(LTS_WHY_PROGRAM, "emitted",
                                lts_plural("It takes %s byte in the object of %s.",
                                           "It takes %s bytes in the object of %s.", size->bytes),
                                lts_format_count((gint64)size->bytes).text,
                                lts_inquiry_module_name(inquiry, size->module));
    json_object_set_int_member(step->facts, "bytes", (gint64)size->bytes);
  } else if (!(inquiry->link->defs[home].flags & LTS_DEF_LIVE)) {
    ADD_STEP(LTS_WHY_PROGRAM, "removed", _("Nothing of it is in the program."));
  } else if (!lts_index_has_backend(inquiry->index, body->module) ||
             (inquiry->run->info->planned_by_lld && body->kind == LTS_KIND_VARIABLE)) {
    ADD_STEP(LTS_WHY_PROGRAM, "full LTO",
             _("No backend has it. What is left of it is compiled by lld in the final link."));
  } else if (body->linkage == LTS_LINKAGE_PRIVATE) {
    ADD_STEP(LTS_WHY_PROGRAM, "nameless",
             _("It has no symbol in the object, so no size is known."));
  } else if (body->kind == LTS_KIND_FUNCTION) {
    ADD_STEP(LTS_WHY_PROGRAM, "dissolved",
             _("It has no code of its own: every call was inlined or removed."));
  } else {
    ADD_STEP(LTS_WHY_PROGRAM, "dissolved",
             _("It is not in the program as a whole: its uses were folded, split or removed."));
  }
}

void lts_why_explain_symbol(LtsInquiry *inquiry) {
  LtsSymbolId symbol = inquiry->request->symbol;
  if (!lts_symbol_is_bitcode(inquiry->index, symbol)) {
    explain_foreign(inquiry, symbol);
    return;
  }
  LtsDefId home = lts_symbol_get_home(inquiry->index, symbol);
  explain_definition(inquiry, home);
  explain_liveness(inquiry, symbol);
  explain_scope(inquiry, home);
  if (inquiry->index->defs[home].kind == LTS_KIND_VARIABLE)
    explain_variable_imports(inquiry, symbol);
  explain_remains(inquiry, home);
}
