#include "core/analysis/scope.h"

#include "core/base/i18n.h"

LtsDefId lts_run_find_user(const LtsRun *run, LtsSymbolId symbol, guint kinds, LtsModuleId except) {
  const LtsIndex *index = run->link->index;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    if (!(run->link->defs[id].flags & LTS_DEF_LIVE) || run->backends[def->module].leader == except)
      continue;
    const LtsEdge *edges = lts_index_get_calls(index, def);
    for (guint32 i = 0; i < def->n_calls + def->n_refs; i++)
      if (edges[i].target == symbol && (kinds >> edges[i].kind & 1))
        return id;
  }
  return LTS_NONE;
}

LtsDefId lts_run_find_own_copy(const LtsRun *run, LtsSymbolId symbol, LtsModuleId backend) {
  const LtsIndex *index = run->link->index;
  LtsDefId found = LTS_NONE;
  LTS_FOR_EACH_COPY (copy, index, symbol)
    if (run->backends[index->defs[copy].module].leader == backend &&
        (found == LTS_NONE || copy == index->symbols[symbol].prevailing))
      found = copy;
  return found;
}

static LtsScopeReason make_reason(const char *boundary, const char *sentence) {
  return (LtsScopeReason){g_strdup(sentence), boundary, LTS_NONE};
}

static LtsScopeReason explain_outside(const LtsRun *run, const LtsDef *def) {
  guint flags = run->link->index->symbols[def->symbol].flags;
  gboolean exports =
      run->line->output_kind == LTS_OUTPUT_SHARED && def->visibility != LTS_VISIBILITY_HIDDEN;
  if ((flags & LTS_SYMBOL_VISIBLE) && exports)
    return make_reason("exported", _("It stays global: the shared library exports it, or native "
                                     "code refers to it."));
  if (flags & LTS_SYMBOL_VISIBLE)
    return make_reason("native code", _("It stays global: native code refers to it, or the program "
                                        "exports it."));
  if (flags & LTS_SYMBOL_USED)
    return make_reason("used", _("It stays global: it has the attribute “used”."));
  if (flags & LTS_SYMBOL_LIBCALL)
    return make_reason("runtime library", _("It stays global: the code generator may call it."));
  if (flags & LTS_SYMBOL_ESCAPED)
    return make_reason("escaped name",
                       _("It stays global: only some modules write its name with a leading \\1."));
  if (flags & LTS_SYMBOL_UNSUMMARIZED)
    return make_reason("no summary", _("It stays global: a module without a summary names it."));
  return make_reason("assembly", _("It stays global: top-level assembly names it."));
}

/* `format` takes the user's name and its module. */
static LtsScopeReason blame(const LtsRun *run, const LtsNames *names, LtsDefId user,
                            const char *boundary, const char *format) {
  const LtsIndex *index = run->link->index;
  const LtsDef *def = &index->defs[user];
  return (LtsScopeReason){g_strdup_printf(format, lts_names_get_short(names, def->symbol),
                                          index->modules[def->module].module->name),
                          boundary, def->symbol};
}

static LtsScopeReason explain_cross_module(const LtsRun *run, const LtsNames *names,
                                           const LtsDef *def) {
  LtsDefId user = lts_run_find_user(run, def->symbol, G_MAXUINT, run->backends[def->module].leader);
  if (user == LTS_NONE)
    return make_reason("another backend", _("It stays global: another module has a copy of it, or "
                                            "names it in code that is dead."));
  return blame(run, names, user, "another backend",
               _("It stays global: %s uses it, and %s is compiled by another backend."));
}

static LtsScopeReason explain_exported(const LtsRun *run, const LtsNames *names, LtsDefId def) {
  const LtsDefFate *fate = &run->link->defs[def];
  if (fate->scope == LTS_SCOPE_EXPORTED)
    return blame(run, names, fate->exported_for, "imported",
                 _("It stays global: %s of %s needs it, and is imported elsewhere."));
  if (fate->exported_for == def || fate->exported_for == LTS_NONE)
    return make_reason("imported", _("This static is promoted to a hidden global, NAME.llvm.N, "
                                     "since another backend needs it."));
  return blame(run, names, fate->exported_for, "imported",
               _("This static is promoted to a hidden global, NAME.llvm.N: %s of %s uses it, and "
                 "is imported elsewhere."));
}

LtsScopeReason lts_scope_explain(const LtsRun *run, const LtsNames *names, LtsDefId id) {
  const LtsDef *def = &run->link->index->defs[id];
  switch ((LtsScope)run->link->defs[id].scope) {
  case LTS_SCOPE_STATIC:
    return make_reason(NULL, _("It is static, and stays so: no other backend needs it."));
  case LTS_SCOPE_INTERNALIZED:
    return make_reason(NULL, _("It is internalized: nothing outside its backend needs it, so it "
                               "is optimized as a static."));
  case LTS_SCOPE_MERGED:
    return make_reason(NULL, _("It is internalized: all modules that name it are merged into one, "
                               "where it is optimized as a static."));
  case LTS_SCOPE_PROMOTED:
  case LTS_SCOPE_EXPORTED:
    return explain_exported(run, names, id);
  case LTS_SCOPE_OUTSIDE:
    return explain_outside(run, def);
  case LTS_SCOPE_REDEFINED:
    return make_reason("redefined", _("It stays global: --wrap, --defsym or a linker script "
                                      "redefines it."));
  case LTS_SCOPE_CROSS_MODULE:
    return explain_cross_module(run, names, def);
  case LTS_SCOPE_NOT_PREVAILING:
    return make_reason("copies", _("It stays global: it has several copies, and the program must "
                                   "end up with one."));
  case LTS_SCOPE_SPECIAL:
    return make_reason("special", _("It is one of LLVM's own tables, which keep their linkage."));
  case LTS_SCOPE_SEPARATE:
    return make_reason("mode none", _("It stays global: in the mode “none”, a module knows nothing "
                                      "of the others."));
  case LTS_SCOPE_DEAD:
    break;
  }
  return make_reason(NULL, NULL);
}
