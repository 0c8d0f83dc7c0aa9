/* Who gave a function an attribute?
 *
 * The inliner sees only that a function is `noinline`. That can come from the source, a compile
 * flag, the compiler itself, the linker or a what-if, and a remedy works only if it goes there.
 */
#include "core/analysis/why/inquiry.h"

#include <string.h>

LtsLanguage lts_module_get_language(const LtsIndex *index, LtsModuleId module) {
  static const char *const of_clang[] = {".c",  ".i", ".cc", ".cp", ".cpp",  ".cxx", ".c++", ".C",
                                         ".ii", ".m", ".mm", ".h",  ".cppm", ".CPP", NULL};
  const char *source = index->modules[module].summary.source_file;
  const char *extension = strrchr(source, '.');
  if (extension && g_strv_contains(of_clang, extension))
    return LTS_LANGUAGE_C;
  /* rustc names a module, and its object, after a codegen unit. */
  gboolean is_rust =
      strstr(source, "-cgu.") || strstr(index->modules[module].module->name, ".rcgu.");
  return is_rust ? LTS_LANGUAGE_RUST : LTS_LANGUAGE_UNKNOWN;
}

LtsLinkage lts_def_get_written_linkage(const LtsIndex *index, LtsDefId def) {
  const LtsIndexModule *module = &index->modules[index->defs[def].module];
  return module->summary.defs[def - module->first_def].linkage;
}

/* Templates and generics are compiled into the user's modules, from sources that are not theirs. */
static gboolean is_in_standard_library(const LtsInquiry *inquiry, const LtsDef *def) {
  const char *name = lts_names_get_short(inquiry->names, def->symbol);
  name += strspn(name, "<&");
  if (lts_module_get_language(inquiry->index, def->module) == LTS_LANGUAGE_RUST &&
      (g_str_has_prefix(name, "core::") || g_str_has_prefix(name, "alloc::")))
    return TRUE;
  return g_str_has_prefix(name, "std::") || g_str_has_prefix(name, "__gnu_cxx::");
}

const char *lts_why_find_what_if(const LtsInquiry *inquiry, const LtsCall *call, guint kinds) {
  for (guint i = 0; i < inquiry->overrides->len; i++) {
    const LtsBoundOverride *what_if = &g_array_index(inquiry->overrides, LtsBoundOverride, i);
    if ((kinds >> what_if->kind & 1) && inquiry->is_target[what_if->symbol] &&
        (what_if->module == LTS_NONE ||
         inquiry->run->backends[what_if->module].leader == call->module))
      return lts_override_kind_get_name(what_if->kind);
  }
  return NULL;
}

static void blame(const LtsInquiry *inquiry, LtsDefId id, LtsOrigin origin, const char *attribute,
                  LtsChain *chain) {
  static const LtsWhyKind kinds[][2] = {
      [LTS_ORIGIN_SOURCE] = {LTS_WHY_FROM_SOURCE, LTS_WHY_UNMARK_FUNCTION},
      [LTS_ORIGIN_LIBRARY] = {LTS_WHY_FROM_LIBRARY},
      [LTS_ORIGIN_COMPILER] = {LTS_WHY_FROM_COMPILER},
      [LTS_ORIGIN_FLAG] = {LTS_WHY_FROM_FLAG, LTS_WHY_DROP_FLAG},
      [LTS_ORIGIN_FLAG_OR_SOURCE] = {LTS_WHY_FROM_FLAG_OR_SOURCE, LTS_WHY_DROP_FLAG_OR_UNMARK},
      [LTS_ORIGIN_LINKER] = {LTS_WHY_FROM_LINKER, LTS_WHY_DROP_REDEFINITION},
      [LTS_ORIGIN_WHAT_IF] = {LTS_WHY_FROM_WHAT_IF, LTS_WHY_DROP_WHAT_IF},
  };
  const LtsDef *def = &inquiry->index->defs[id];
  if (origin == LTS_ORIGIN_SOURCE && is_in_standard_library(inquiry, def))
    origin = LTS_ORIGIN_LIBRARY;
  LtsLanguage language = lts_module_get_language(inquiry->index, def->module);
  LtsWhyFact fact = {kinds[origin][0],      origin,      language,
                     .symbol = def->symbol, def->module, .attribute = attribute};
  lts_chain_add_fact(chain, fact);
  fact.kind = kinds[origin][1];
  gboolean is_optnone = g_str_equal(attribute, "optnone");
  if (origin == LTS_ORIGIN_SOURCE && language == LTS_LANGUAGE_C &&
      (is_optnone || g_str_equal(attribute, "weak")))
    fact.kind = LTS_WHY_UNMARK_FUNCTION_OR_PRAGMA;
  else if (origin == LTS_ORIGIN_FLAG_OR_SOURCE && is_optnone)
    fact.kind = LTS_WHY_OPTIMIZE_OR_UNMARK;
  if (fact.kind)
    lts_chain_add_fact(chain, fact);
}

static gboolean has_attribute(const LtsFunctionFacts *function, const char *name) {
  g_autofree char *value = lts_function_facts_dup_attribute(function, name);
  return value != NULL;
}

/* The bits of LtsInquiry's `exceptions`. */
enum {
  SEARCHED = 1 << 0,
  WITHOUT_NOINLINE = 1 << 1,
  WITHOUT_OPTNONE = 1 << 2,
};

/* clang's -O0 makes every function optnone, and -fno-inline and -fno-inline-functions make it
 * noinline, but for those that are declared inline. Nothing else in the bitcode shows these flags,
 * so only another function that lacks the attribute can rule them out. */
static LtsOrigin choose_flag_or_source(LtsInquiry *inquiry, LtsDefId asked, guint exception) {
  LtsModuleId id = inquiry->index->defs[asked].module;
  if (lts_module_get_language(inquiry->index, id) != LTS_LANGUAGE_C)
    return LTS_ORIGIN_SOURCE;
  const LtsIndexModule *module = &inquiry->index->modules[id];
  guint8 *found = &inquiry->exceptions[id];
  for (guint32 i = 0; !(*found & SEARCHED) && i < module->summary.n_defs; i++) {
    const LtsSummaryDef *def = &module->summary.defs[i];
    const LtsFunctionFacts *function = lts_inquiry_get_function(inquiry, module->first_def + i);
    if (!function || def->linkage != LTS_LINKAGE_EXTERNAL || (def->flags & LTS_DEF_ALWAYS_INLINE) ||
        has_attribute(function, "inlinehint"))
      continue;
    *found |= (def->flags & LTS_DEF_NO_INLINE ? 0 : WITHOUT_NOINLINE) |
              (has_attribute(function, "optnone") ? 0 : WITHOUT_OPTNONE);
  }
  *found |= SEARCHED;
  return *found & exception ? LTS_ORIGIN_SOURCE : LTS_ORIGIN_FLAG_OR_SOURCE;
}

void lts_why_blame_optnone(LtsInquiry *inquiry, LtsDefId def, LtsChain *chain) {
  if (def != LTS_NONE && lts_inquiry_get_function(inquiry, def))
    blame(inquiry, def, choose_flag_or_source(inquiry, def, WITHOUT_OPTNONE), "optnone", chain);
}

/* The definition with the callee's code, as the backend has it or would import it. */
static LtsDefId find_callee(const LtsInquiry *inquiry, const LtsCall *call) {
  LtsDefId copy = call->own == LTS_NONE && call->import ? call->import->copy : call->own;
  if (copy == LTS_NONE)
    copy = lts_symbol_get_home(inquiry->index, call->callee);
  return copy == LTS_NONE ? LTS_NONE : inquiry->index->defs[copy].base;
}

void lts_why_blame_noinline(LtsInquiry *inquiry, const LtsCall *call) {
  LtsDefId def = find_callee(inquiry, call);
  if (def == LTS_NONE)
    return;
  const char *what_if = lts_why_find_what_if(inquiry, call, 1 << LTS_OVERRIDE_FORBID_INLINE);
  if (!(inquiry->index->defs[def].flags & LTS_DEF_NO_INLINE)) {
    blame(inquiry, def, what_if ? LTS_ORIGIN_WHAT_IF : LTS_ORIGIN_COMPILER,
          what_if ? what_if : "noinline", call->chain);
    return;
  }
  const LtsFunctionFacts *function = lts_inquiry_get_function(inquiry, def);
  if (function && has_attribute(function, "optnone"))
    lts_why_blame_optnone(inquiry, def, call->chain);
  else if (function &&
           (has_attribute(function, "naked") || g_str_has_prefix(function->name, "__clang_")))
    blame(inquiry, def, LTS_ORIGIN_COMPILER, "noinline", call->chain);
  else if (function)
    blame(inquiry, def, choose_flag_or_source(inquiry, def, WITHOUT_NOINLINE), "noinline",
          call->chain);
}

void lts_why_blame_always_inline(LtsInquiry *inquiry, const LtsCall *call) {
  LtsDefId def = find_callee(inquiry, call);
  const char *what_if = lts_why_find_what_if(inquiry, call, 1 << LTS_OVERRIDE_FORCE_INLINE);
  gboolean is_written =
      def != LTS_NONE && (inquiry->index->defs[def].flags & LTS_DEF_ALWAYS_INLINE);
  gboolean is_of_callee = is_written || (def != LTS_NONE && what_if);
  lts_call_add(call, is_of_callee ? LTS_WHY_ALWAYS_INLINE : LTS_WHY_ALWAYS_INLINE_CALL);
  if (is_written)
    blame(inquiry, def, LTS_ORIGIN_SOURCE, "alwaysinline", call->chain);
  else if (is_of_callee)
    blame(inquiry, def, LTS_ORIGIN_WHAT_IF, what_if, call->chain);
  else if (lts_call_get_language(inquiry, call) == LTS_LANGUAGE_C)
    lts_call_add(call, LTS_WHY_UNMARK_CALL_OR_CALLER, LTS_ORIGIN_SOURCE, LTS_LANGUAGE_C,
                 .attribute = "alwaysinline");
}

/* Besides weak linkage, only one flag makes a definition interposable. */
void lts_why_blame_interposition(LtsInquiry *inquiry, LtsDefId copy, LtsChain *chain) {
  const LtsIndex *index = inquiry->index;
  if (index->symbols[index->defs[copy].symbol].flags & LTS_SYMBOL_REDEFINED)
    blame(inquiry, copy, LTS_ORIGIN_LINKER, "weak", chain);
  else if (lts_linkage_is_interposable(lts_def_get_written_linkage(index, copy)))
    blame(inquiry, copy, LTS_ORIGIN_SOURCE, "weak", chain);
  else
    blame(inquiry, copy, LTS_ORIGIN_FLAG, "SemanticInterposition", chain);
}

LtsLanguage lts_call_get_language(const LtsInquiry *inquiry, const LtsCall *call) {
  const LtsIndex *index = inquiry->index;
  return lts_module_get_language(index, call->body == LTS_NONE ? call->module
                                                               : index->defs[call->body].module);
}

void lts_why_suggest_attribute(LtsInquiry *inquiry, const LtsCall *call) {
  LtsDefId id = find_callee(inquiry, call);
  if (id == LTS_NONE)
    return;
  const LtsDef *def = &inquiry->index->defs[id];
  const char *attribute = call->chain->inlined ? "noinline" : "alwaysinline";
  if (!is_in_standard_library(inquiry, def))
    lts_call_add(call, LTS_WHY_MARK_FUNCTION, LTS_ORIGIN_SOURCE,
                 lts_module_get_language(inquiry->index, def->module), .attribute = attribute);
  /* An attribute of a call imports nothing. */
  if (lts_call_get_language(inquiry, call) == LTS_LANGUAGE_C &&
      (call->chain->inlined || call->own != LTS_NONE))
    lts_call_add(call, LTS_WHY_MARK_CALL, LTS_ORIGIN_SOURCE, LTS_LANGUAGE_C,
                 .attribute = attribute);
  call->chain->may_what_if = lts_index_has_backend(inquiry->index, call->module);
}
