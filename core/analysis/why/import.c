/* The import step: did the callee's body get into the backend, and if not, why? */
#include "core/analysis/why/inquiry.h"

#include "core/thinlink/import/trace.h"

/* A threshold is the limit, times a decay for each imported function on the way from one of the
 * module's own, times the multiplier for the last call's hotness. */
static LtsWhyPath *trace_path(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsImport *import = call->import;
  g_autoptr(GArray) steps = lts_thin_link_trace_path(inquiry->link, call->importer, import->symbol);
  g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  g_array_append_vals(symbols, &(LtsSymbolId){import->symbol}, 1);
  for (guint i = 0; i < steps->len; i++)
    g_array_append_val(symbols,
                       inquiry->index->defs[g_array_index(steps, LtsImport, i).caller].symbol);
  LtsWhyPath *path = lts_inquiry_keep_path(inquiry, symbols);
  for (guint i = 1; i < steps->len; i++)
    path->factors[lts_hotness_get_decay(g_array_index(steps, LtsImport, i).hotness)]++;
  g_hash_table_insert(inquiry->paths, (gpointer)import, path);
  return path;
}

static void derive_threshold(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsImport *import = call->import;
  LtsKnob multiplier = lts_hotness_get_multiplier(import->hotness);
  const LtsWhyPath *path = g_hash_table_lookup(inquiry->paths, import);
  if (!import->by_import && multiplier == LTS_N_KNOBS)
    lts_call_add(call, LTS_WHY_THRESHOLD_IS_LIMIT);
  else if (!import->by_import && call->edge && call->edge->hotness == import->hotness)
    lts_call_add(call, LTS_WHY_THRESHOLD_PRODUCT, .knob = multiplier);
  else
    lts_call_add(call, LTS_WHY_THRESHOLD_PATH, .knob = multiplier,
                 .path = path ? path : trace_path(inquiry, call));
}

static void explain_obstacle(LtsInquiry *inquiry, LtsDefId body, LtsChain *chain) {
  static const LtsWhyKind kinds[][2] = {
      [LTS_OBSTACLE_NONE] = {LTS_WHY_OBSTACLE_UNKNOWN},
      [LTS_OBSTACLE_LABEL_ADDRESS] = {LTS_WHY_OBSTACLE_LABEL},
      [LTS_OBSTACLE_ASSEMBLY] = {LTS_WHY_OBSTACLE_ASSEMBLY, LTS_WHY_MOVE_FROM_ASSEMBLY},
      [LTS_OBSTACLE_SECTION] = {LTS_WHY_OBSTACLE_SECTION, LTS_WHY_MAKE_GLOBAL},
      [LTS_OBSTACLE_USED] = {LTS_WHY_OBSTACLE_USED, LTS_WHY_MAKE_GLOBAL},
      [LTS_OBSTACLE_IFUNC] = {LTS_WHY_OBSTACLE_IFUNC, LTS_WHY_MAKE_GLOBAL},
  };
  const LtsFunctionFacts *facts = lts_inquiry_get_function(inquiry, body);
  const LtsWhyKind *found = kinds[facts ? facts->obstacle : LTS_OBSTACLE_NONE];
  for (int i = 0; i < 2 && found[i]; i++)
    lts_chain_add(chain, found[i], .name = facts ? facts->culprit : NULL);
}

static void explain_decision(LtsInquiry *inquiry, const LtsCall *call) {
  static const LtsWhyKind kinds[] = {
      [LTS_IMPORT_FITS] = LTS_WHY_FITS,
      [LTS_IMPORT_ALWAYS_INLINE] = LTS_WHY_IMPORTED_ALWAYS_INLINE,
      [LTS_IMPORT_FORCED] = LTS_WHY_IMPORT_FORCED,
      [LTS_IMPORT_TOO_LARGE] = LTS_WHY_TOO_LARGE,
      [LTS_IMPORT_NO_INLINE] = LTS_WHY_NOT_IMPORTED_NOINLINE,
      [LTS_IMPORT_INTERPOSABLE] = LTS_WHY_NOT_IMPORTED_INTERPOSABLE,
      [LTS_IMPORT_NOT_ELIGIBLE] = LTS_WHY_NOT_ELIGIBLE,
      [LTS_IMPORT_NOT_LIVE] = LTS_WHY_COPY_IS_DEAD,
      [LTS_IMPORT_NOT_A_FUNCTION] = LTS_WHY_NOT_A_FUNCTION,
      [LTS_IMPORT_OTHER_STATIC] = LTS_WHY_OTHER_STATIC,
      [LTS_IMPORT_FORBIDDEN] = LTS_WHY_IMPORT_FORBIDDEN,
  };
  const LtsImport *import = call->import;
  const LtsDef *copy = &inquiry->index->defs[import->copy];
  const LtsDef *body = &inquiry->index->defs[copy->base];
  LtsWhyFact fact = {kinds[import->reason], .symbol = import->symbol, .module = copy->module,
                     .size = body->instructions};
  /* A threshold that decided nothing would set apart calls that fared alike. */
  if (fact.kind == LTS_WHY_FITS || fact.kind == LTS_WHY_TOO_LARGE ||
      fact.kind == LTS_WHY_IMPORTED_ALWAYS_INLINE)
    fact.threshold = import->threshold;
  if (fact.kind == LTS_WHY_IMPORT_FORCED || fact.kind == LTS_WHY_IMPORT_FORBIDDEN) {
    guint forcing = 1 << LTS_OVERRIDE_FORCE_IMPORT | 1 << LTS_OVERRIDE_FORCE_INLINE;
    fact.origin = LTS_ORIGIN_WHAT_IF;
    fact.attribute =
        lts_why_find_what_if(inquiry, call, lts_import_is_taken(import) ? forcing : ~forcing);
  }
  lts_chain_add_fact(call->chain, fact);
  if (fact.kind == LTS_WHY_FITS || fact.kind == LTS_WHY_TOO_LARGE)
    derive_threshold(inquiry, call);
  gboolean is_noinline = fact.kind == LTS_WHY_TOO_LARGE && (body->flags & LTS_DEF_NO_INLINE);
  if (is_noinline)
    lts_call_add(call, LTS_WHY_ALSO_NOINLINE);
  if (is_noinline || fact.kind == LTS_WHY_NOT_IMPORTED_NOINLINE)
    lts_why_blame_noinline(inquiry, call);
  else if (fact.kind == LTS_WHY_TOO_LARGE && call->decision && !call->chain->inlined)
    lts_why_suggest_attribute(inquiry, call);
  else if (fact.kind == LTS_WHY_NOT_IMPORTED_INTERPOSABLE ||
           (fact.kind == LTS_WHY_COPY_IS_DEAD &&
            (inquiry->index->symbols[fact.symbol].flags & LTS_SYMBOL_REDEFINED)))
    lts_why_blame_interposition(inquiry, import->copy, call->chain);
  else if (fact.kind == LTS_WHY_NOT_ELIGIBLE && (body->flags & LTS_DEF_FULL_LTO))
    lts_call_add(call, LTS_WHY_OBSTACLE_FULL_LTO, LTS_ORIGIN_FLAG);
  else if (fact.kind == LTS_WHY_NOT_ELIGIBLE)
    explain_obstacle(inquiry, copy->base, call->chain);
  else if (fact.kind == LTS_WHY_IMPORT_FORBIDDEN)
    lts_call_add(call, LTS_WHY_DROP_WHAT_IF, fact.origin, .attribute = fact.attribute);
}

static LtsWhyKind explain_own(const LtsInquiry *inquiry, const LtsCall *call) {
  const LtsDef *defs = inquiry->index->defs;
  LtsMode mode = inquiry->link->settings->mode;
  if (mode == LTS_MODE_THIN || mode == LTS_MODE_NONE ||
      (call->body != LTS_NONE && defs[call->body].module == defs[call->own].module))
    return LTS_WHY_SAME_MODULE;
  return mode == LTS_MODE_FULL ? LTS_WHY_MERGED : LTS_WHY_SAME_PARTITION;
}

void lts_why_explain_import(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsImport *import = call->import;
  const LtsWhyFact *resolution = &g_array_index(inquiry->why->facts, LtsWhyFact, 0);
  if (call->own != LTS_NONE) {
    lts_call_add(call, explain_own(inquiry, call));
  } else if (inquiry->index->symbols[call->callee].first_copy == LTS_NONE) {
    lts_call_add(call, LTS_WHY_NO_BITCODE);
    call->chain->cause = resolution->kind;
    if (inquiry->foreign_remedy.kind)
      lts_chain_add_fact(call->chain, inquiry->foreign_remedy);
  } else if (import && !import->by_reference && import->copy != LTS_NONE) {
    explain_decision(inquiry, call);
  } else if (inquiry->link->settings->mode == LTS_MODE_NONE) {
    lts_call_add(call, LTS_WHY_MODE_NONE);
  } else {
    lts_call_add(call, inquiry->link->optimized ? LTS_WHY_LATE_CALL : LTS_WHY_NO_IMPORTS_AT_O0);
  }
}
