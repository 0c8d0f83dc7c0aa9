/* The gains that the thin link settles: what it removed, internalized and made constant. */
#include "core/analysis/why/gains.h"

#include "core/analysis/why/inquiry.h"

/* Whether the thin link, or a merged module's optimizer, finds it to be only read. */
static gboolean is_made_constant(const LtsRun *run, LtsDefId def, gboolean is_written) {
  const LtsDefFate *fate = &run->link->defs[def];
  if (run->link->index->defs[def].flags & LTS_DEF_CONSTANT)
    return FALSE;
  if (run->link->settings->mode == LTS_MODE_FULL)
    return lts_def_fate_is_internalized(fate) && !is_written &&
           lts_settings_get(run->link->settings, LTS_KNOB_LTO_O) > 0;
  return fate->flags & LTS_DEF_READ_ONLY;
}

static void study_variable(LtsInquiry *inquiry, LtsDefId id, LtsWhyKind boundary) {
  const LtsRun *run = inquiry->run;
  const LtsDef *defs = inquiry->index->defs;
  LtsDefId writer = lts_run_find_user(run, defs[id].symbol, 1 << LTS_EDGE_REF_WRITE, LTS_NONE);
  LtsDefId taker = lts_run_find_user(run, defs[id].symbol, 1 << LTS_EDGE_REF, LTS_NONE);
  LtsDefId user = writer != LTS_NONE ? writer : taker;
  LtsWhyKind use = writer != LTS_NONE ? LTS_WHY_WRITTEN : LTS_WHY_VARIABLE_ESCAPES;
  if (is_made_constant(run, id, user != LTS_NONE))
    lts_inquiry_add_gain(inquiry, LTS_GAIN_CONSTANT, LTS_WHY_NONE, LTS_WHY_READ_ONLY);
  else if (run->link->defs[id].flags & LTS_DEF_WRITE_ONLY)
    lts_inquiry_add_gain(inquiry, LTS_GAIN_CONSTANT, LTS_WHY_NONE, LTS_WHY_WRITE_ONLY);
  else if (user != LTS_NONE)
    lts_inquiry_add_gain(inquiry, LTS_GAIN_CONSTANT, use, use, .symbol = defs[user].symbol);
  else if (boundary)
    lts_inquiry_add_gain(inquiry, LTS_GAIN_CONSTANT, boundary, LTS_WHY_WRITTEN_UNSEEN);
}

static gboolean *find_emitted(LtsStore *store, const LtsRun *run, LtsSymbolId symbol,
                              GError **error) {
  g_autoptr(GArray) sizes = lts_store_load_sizes(store, run, symbol, error);
  gboolean *has_code = sizes ? g_new0(gboolean, run->link->index->n_symbols + 1) : NULL;
  for (guint i = 0; sizes && i < sizes->len; i++)
    has_code[g_array_index(sizes, LtsSize, i).symbol] = TRUE;
  return has_code;
}

static gboolean is_dissolved(const LtsIndex *index, const LtsDef *def, const gboolean *has_code) {
  return def->kind == LTS_KIND_FUNCTION && def->linkage == LTS_LINKAGE_EXTERNAL &&
         lts_index_has_backend(index, def->module) && !has_code[def->symbol];
}

void lts_why_explain_gains(LtsInquiry *inquiry) {
  const LtsIndex *index = inquiry->index;
  if (!lts_symbol_is_bitcode(index, inquiry->request->symbol))
    return;
  LtsDefId id = index->defs[lts_symbol_get_home(index, inquiry->request->symbol)].base;
  const LtsDef *def = &index->defs[id];
  gboolean needs_users = inquiry->request->assembly && def->kind != LTS_KIND_FUNCTION;
  g_autofree gboolean *has_code = find_emitted(
      inquiry->store, inquiry->run, needs_users ? LTS_NONE : def->symbol, &inquiry->failure);
  if (!has_code)
    return;
  LtsWhyFact scope = lts_why_find_scope(inquiry, id);
  LtsWhyKind boundary = lts_why_kind_get_cause(scope.kind) ? scope.kind : LTS_WHY_NONE;
  if (scope.kind && scope.kind != LTS_WHY_STATIC)
    g_array_append_vals(inquiry->why->gains, &(LtsGain){LTS_GAIN_INTERNALIZED, boundary, scope}, 1);
  if (!scope.kind || is_dissolved(index, def, has_code))
    lts_inquiry_add_gain(inquiry, LTS_GAIN_REMOVED, LTS_WHY_NONE,
                         scope.kind ? LTS_WHY_FUNCTION_DISSOLVED : LTS_WHY_DEAD);
  else if (def->kind == LTS_KIND_VARIABLE && !(def->flags & LTS_DEF_CONSTANT))
    study_variable(inquiry, id, boundary);
  if (inquiry->request->assembly)
    lts_why_study_code(inquiry, id, boundary, has_code);
}

static gboolean *find_written(const LtsThinLink *link) {
  const LtsIndex *index = link->index;
  gboolean *written = g_new0(gboolean, index->n_symbols + 1);
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsEdge *refs = lts_index_get_refs(index, &index->defs[id]);
    for (guint32 i = 0; (link->defs[id].flags & LTS_DEF_LIVE) && i < index->defs[id].n_refs; i++)
      written[refs[i].target] |= refs[i].kind != LTS_EDGE_REF_READ;
  }
  return written;
}

gboolean lts_gains_count(LtsStore *store, const LtsRun *run, LtsGainTotals *totals,
                         GError **error) {
  const LtsIndex *index = run->link->index;
  g_autofree gboolean *has_code = find_emitted(store, run, LTS_NONE, error);
  if (!has_code)
    return FALSE;
  g_autofree gboolean *written = find_written(run->link);
  *totals = (LtsGainTotals){0};
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    LtsDefId id = lts_symbol_get_home(index, symbol);
    if (!lts_symbol_is_bitcode(index, symbol) || index->defs[id].linkage == LTS_LINKAGE_PRIVATE)
      continue;
    const LtsDef *def = &index->defs[id];
    const LtsDefFate *fate = &run->link->defs[id];
    totals->n_dead += fate->scope == LTS_SCOPE_DEAD;
    if (fate->scope == LTS_SCOPE_DEAD)
      continue;
    totals->n_dissolved += is_dissolved(index, def, has_code);
    totals->n_internalized += lts_def_fate_is_internalized(fate);
    totals->n_constant +=
        def->kind == LTS_KIND_VARIABLE &&
        (is_made_constant(run, id, written[symbol]) || (fate->flags & LTS_DEF_WRITE_ONLY));
    totals->n_thread_local +=
        index->symbols[symbol].thread_local && !lts_linkage_is_local(def->linkage) &&
        fate->scope != LTS_SCOPE_SEPARATE && (index->symbols[symbol].flags & LTS_SYMBOL_FINAL);
    totals->n_outside += fate->scope == LTS_SCOPE_OUTSIDE || fate->scope == LTS_SCOPE_REDEFINED;
    totals->n_cross_module +=
        fate->scope == LTS_SCOPE_CROSS_MODULE || fate->scope == LTS_SCOPE_EXPORTED;
  }
  return TRUE;
}
