/* The facts about the symbol itself: who defines it, what keeps it alive, who can see it, and what
 * is left of it. */
#include "core/analysis/why/inquiry.h"

LtsLinkage lts_def_get_written_linkage(const LtsIndex *index, LtsDefId def) {
  const LtsIndexModule *module = &index->modules[index->defs[def].module];
  return module->summary.defs[def - module->first_def].linkage;
}

static void explain_definition(LtsInquiry *inquiry, LtsDefId home) {
  const LtsIndex *index = inquiry->index;
  const LtsDef *def = &index->defs[home];
  inquiry->resolution = def->base != home                ? LTS_WHY_ALIAS
                        : def->kind == LTS_KIND_FUNCTION ? LTS_WHY_FUNCTION
                                                         : LTS_WHY_VARIABLE;
  lts_inquiry_add(inquiry, inquiry->resolution,
                  .language = lts_module_get_language(index, def->module),
                  .symbol = index->defs[def->base].symbol, .module = def->module,
                  .value = lts_linkage_get_name(lts_def_get_written_linkage(index, home)),
                  .size = def->instructions);
  guint n_copies = 0;
  LTS_FOR_EACH_COPY (copy, index, def->symbol)
    n_copies++;
  if (n_copies > 1 && index->symbols[def->symbol].prevailing == home)
    lts_inquiry_add(inquiry, LTS_WHY_ONE_OF_COPIES, LTS_ORIGIN_LINKER, .count = n_copies);
}

static void explain_liveness(LtsInquiry *inquiry, LtsSymbolId symbol) {
  static const LtsWhyKind kinds[] = {
      [LTS_DEAD] = LTS_WHY_DEAD,
      [LTS_LIVE_VISIBLE] = LTS_WHY_ROOT_VISIBLE,
      [LTS_LIVE_USED] = LTS_WHY_ROOT_USED,
      [LTS_LIVE_LIBCALL] = LTS_WHY_ROOT_LIBCALL,
      [LTS_LIVE_IN_ASSEMBLY] = LTS_WHY_ROOT_IN_ASSEMBLY,
      [LTS_LIVE_ESCAPED] = LTS_WHY_ROOT_ESCAPED,
      [LTS_LIVE_UNSUMMARIZED] = LTS_WHY_ROOT_UNSUMMARIZED,
      [LTS_LIVE_FLAGGED] = LTS_WHY_ROOT_FLAGGED,
      [LTS_LIVE_NO_ROOTS] = LTS_WHY_NO_ROOTS,
  };
  const LtsSymbolFate *fates = inquiry->link->symbols;
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  for (g_array_append_val(path, symbol); fates[symbol].liveness == LTS_LIVE_REACHED;
       g_array_append_val(path, symbol))
    symbol = inquiry->index->defs[fates[symbol].reached_from].symbol;
  LtsWhyKind kind = kinds[fates[symbol].liveness];
  if (kind == LTS_WHY_NO_ROOTS && inquiry->link->settings->mode == LTS_MODE_NONE)
    kind = LTS_WHY_LIVE_IN_MODE_NONE;
  lts_inquiry_add(inquiry, kind, .symbol = symbol);
  if (path->len > 1)
    lts_inquiry_add(inquiry, LTS_WHY_REACHED, .path = lts_inquiry_keep_path(inquiry, path));
}

static LtsWhyKind find_outside_use(const LtsInquiry *inquiry, const LtsDef *def) {
  guint flags = inquiry->index->symbols[def->symbol].flags;
  gboolean exports = inquiry->run->line->output_kind == LTS_OUTPUT_SHARED &&
                     def->visibility != LTS_VISIBILITY_HIDDEN;
  if (flags & LTS_SYMBOL_VISIBLE)
    return exports ? LTS_WHY_GLOBAL_EXPORTED : LTS_WHY_GLOBAL_FOR_NATIVE;
  return flags & LTS_SYMBOL_USED           ? LTS_WHY_GLOBAL_USED
         : flags & LTS_SYMBOL_LIBCALL      ? LTS_WHY_GLOBAL_LIBCALL
         : flags & LTS_SYMBOL_ESCAPED      ? LTS_WHY_GLOBAL_ESCAPED
         : flags & LTS_SYMBOL_UNSUMMARIZED ? LTS_WHY_GLOBAL_UNSUMMARIZED
                                           : LTS_WHY_GLOBAL_IN_ASSEMBLY;
}

LtsWhyFact lts_why_find_scope(const LtsInquiry *inquiry, LtsDefId id) {
  /* The second kind of each names the definition that needs it. */
  static const LtsWhyKind kinds[][2] = {
      [LTS_SCOPE_STATIC] = {LTS_WHY_STATIC},
      [LTS_SCOPE_PROMOTED] = {LTS_WHY_PROMOTED, LTS_WHY_PROMOTED_FOR_USER},
      [LTS_SCOPE_INTERNALIZED] = {LTS_WHY_INTERNALIZED},
      [LTS_SCOPE_REDEFINED] = {LTS_WHY_GLOBAL_REDEFINED},
      [LTS_SCOPE_CROSS_MODULE] = {LTS_WHY_GLOBAL_FOR_MODULE, LTS_WHY_GLOBAL_FOR_USER},
      [LTS_SCOPE_EXPORTED] = {LTS_WHY_GLOBAL_FOR_MODULE, LTS_WHY_GLOBAL_FOR_IMPORT},
      [LTS_SCOPE_NOT_PREVAILING] = {LTS_WHY_GLOBAL_WITH_COPIES},
      [LTS_SCOPE_SPECIAL] = {LTS_WHY_GLOBAL_SPECIAL},
      [LTS_SCOPE_SEPARATE] = {LTS_WHY_GLOBAL_IN_MODE_NONE},
      [LTS_SCOPE_MERGED] = {LTS_WHY_INTERNALIZED_BY_MERGING},
  };
  const LtsDef *defs = inquiry->index->defs;
  const LtsDefFate *fate = &inquiry->link->defs[id];
  if (fate->scope == LTS_SCOPE_OUTSIDE)
    return (LtsWhyFact){find_outside_use(inquiry, &defs[id])};
  LtsDefId user = fate->scope == LTS_SCOPE_CROSS_MODULE
                      ? lts_inquiry_find_user(inquiry, defs[id].symbol, G_MAXUINT,
                                              inquiry->run->backends[defs[id].module].leader)
                      : fate->exported_for;
  if (!kinds[fate->scope][1] || user == LTS_NONE ||
      (user == id && fate->scope == LTS_SCOPE_PROMOTED))
    return (LtsWhyFact){kinds[fate->scope][0]};
  return (LtsWhyFact){kinds[fate->scope][1], .symbol = defs[user].symbol,
                      .module = defs[user].module};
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
    lts_inquiry_add(inquiry,
                    lts_import_is_taken(example) ? LTS_WHY_VARIABLE_IMPORTED
                                                 : LTS_WHY_VARIABLE_REFUSED,
                    .value = lts_import_reason_get_name(example->reason), .count = count);
}

static LtsWhyKind explain_absence(const LtsInquiry *inquiry, LtsDefId home, const LtsDef *body) {
  if (!(inquiry->link->defs[home].flags & LTS_DEF_LIVE))
    return LTS_WHY_REMOVED;
  if (!lts_index_has_backend(inquiry->index, body->module) ||
      (inquiry->run->info->planned_by_lld && body->kind == LTS_KIND_VARIABLE))
    return LTS_WHY_LEFT_TO_LLD;
  if (body->linkage == LTS_LINKAGE_PRIVATE)
    return LTS_WHY_NAMELESS;
  return body->kind == LTS_KIND_FUNCTION ? LTS_WHY_FUNCTION_DISSOLVED : LTS_WHY_VARIABLE_DISSOLVED;
}

static void explain_remains(LtsInquiry *inquiry, LtsDefId home) {
  const LtsDef *body = &inquiry->index->defs[inquiry->index->defs[home].base];
  g_autoptr(GArray) sizes =
      lts_store_load_sizes(inquiry->store, inquiry->run, body->symbol, &inquiry->failure);
  const LtsSize *size = NULL;
  for (guint i = 0; sizes && i < sizes->len; i++) {
    const LtsSize *next = &g_array_index(sizes, LtsSize, i);
    if (!size || next->module == inquiry->run->backends[body->module].leader)
      size = next;
  }
  if (size)
    lts_inquiry_add(inquiry, LTS_WHY_EMITTED, .module = size->module, .bytes = (gint64)size->bytes);
  else
    lts_inquiry_add(inquiry, explain_absence(inquiry, home, body));
}

void lts_why_explain_symbol(LtsInquiry *inquiry) {
  LtsSymbolId symbol = inquiry->request->symbol;
  if (!lts_symbol_is_bitcode(inquiry->index, symbol)) {
    lts_why_explain_foreign(inquiry);
    return;
  }
  LtsDefId home = lts_symbol_get_home(inquiry->index, symbol);
  explain_definition(inquiry, home);
  explain_liveness(inquiry, symbol);
  LtsWhyFact scope = lts_why_find_scope(inquiry, home);
  if (scope.kind)
    g_array_append_val(inquiry->why->facts, scope);
  if (inquiry->index->defs[home].kind == LTS_KIND_VARIABLE)
    explain_variable_imports(inquiry, symbol);
  explain_remains(inquiry, home);
}
