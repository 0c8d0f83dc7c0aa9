/* Busy calls that stayed calls. How busy a call is comes from the best source that there is: counts
 * that the workspace has, else a profile's hotness, else the loops around it. */
#include "core/analysis/findings/review.h"

#include "core/analysis/counts/counts.h"
#include "core/analysis/why/why.h"
#include "core/backend/workers/workers.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"

/* A call that is this many times rarer than the busiest is not busy. */
#define RARE 10000

/* `calls` has a finding for each caller and callee. It gets a weight once it is seen refused. */
static LtsFinding *get_busy(LtsReview *review, GHashTable *calls, LtsSymbolId caller,
                            LtsSymbolId callee) {
  const LtsIndex *index = review->index;
  LtsDefId home = lts_symbol_get_home(index, callee);
  if (home != LTS_NONE && !lts_linkage_is_interposable(index->defs[home].linkage) &&
      index->defs[home].module == lts_symbol_get_module(index, caller))
    callee = index->defs[index->defs[home].base].symbol;
  LtsFinding *busy = g_hash_table_lookup(calls, lts_pair_key(caller, callee));
  if (!busy) {
    busy = lts_review_add(review, LTS_FINDING_BUSY_CALL, NULL);
    busy->caller = caller;
    busy->symbol = callee;
    g_hash_table_insert(calls, lts_pair_key(caller, callee), busy);
  }
  return busy;
}

static void tally_counts(LtsReview *review, GHashTable *calls, const GArray *counted) {
  guint64 most = 0;
  for (guint i = 0; i < counted->len; i++)
    most = MAX(most, g_array_index(counted, LtsCountedCall, i).count);
  for (guint i = 0; i < counted->len; i++) {
    const LtsCountedCall *call = &g_array_index(counted, LtsCountedCall, i);
    if (call->count >= most / RARE)
      get_busy(review, calls, call->caller, call->callee)->count += (gint64)call->count;
  }
}

static gboolean is_measured(LtsBusyness source) {
  return source == LTS_BUSY_BY_COUNTS || source == LTS_BUSY_BY_SAMPLES;
}

static void tally_profile(LtsReview *review, GHashTable *calls) {
  const LtsIndex *index = review->index;
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++)
    for (guint32 i = 0; i < def->n_calls; i++) {
      const LtsEdge *edge = &lts_index_get_calls(index, def)[i];
      if (edge->hotness >= LTS_HOTNESS_HOT && !edge->is_devirtualized)
        get_busy(review, calls, def->symbol, edge->target)->count =
            edge->hotness - LTS_HOTNESS_NONE;
    }
}

static void tally_module_loops(LtsReview *review, GHashTable *calls, LtsModuleId module) {
  const LtsFacts *facts = lts_lab_get_facts(review->lab, module, NULL);
  const LtsIndexModule *source = &review->index->modules[module];
  g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint32 i = 0; i < source->summary.n_values; i++)
    g_hash_table_insert(symbols, (gpointer)(source->summary.text + source->summary.values[i].name),
                        (gpointer)&source->symbols[i]);
  for (guint i = 0; i < facts->sites->len; i++) {
    const LtsSiteFacts *site = &g_array_index(facts->sites, LtsSiteFacts, i);
    const LtsSymbolId *caller = g_hash_table_lookup(symbols, site->caller);
    const LtsSymbolId *callee = g_hash_table_lookup(symbols, site->callee);
    if (site->kind != LTS_SITE_LOOPED || !caller || !callee ||
        lts_symbol_get_home(review->index, *caller) == LTS_NONE)
      continue;
    LtsFinding *busy = get_busy(review, calls, *caller, *callee);
    if (site->loop_depth > busy->count) {
      busy->count = site->loop_depth;
      busy->line = site->line;
    }
  }
}

/* Without the bitcode there are no loops to go by, and that is no failure. */
static gboolean tally_loops(LtsReview *review, GHashTable *calls, GError **error) {
  if (!review->request->may_read)
    return TRUE;
  if (!lts_lab_read_all_facts(review->lab, &review->findings->unread)) {
    if (!g_error_matches(review->findings->unread, G_IO_ERROR, G_IO_ERROR_CANCELLED))
      return TRUE;
    g_propagate_error(error, g_steal_pointer(&review->findings->unread));
    return FALSE;
  }
  for (LtsModuleId module = 0; module < review->index->n_modules; module++)
    tally_module_loops(review, calls, module);
  return TRUE;
}

/* From a module and a symbol to the LtsImport that refused it. */
static GHashTable *index_refusals(const LtsThinLink *link) {
  GHashTable *refusals = g_hash_table_new(NULL, NULL);
  for (LtsModuleId module = 0; module < link->index->n_modules; module++)
    for (guint32 i = 0; i < link->imports[module].n_entries; i++) {
      LtsImport *import = &link->imports[module].entries[i];
      if (!lts_import_is_taken(import))
        g_hash_table_insert(refusals, lts_pair_key(module, import->symbol), import);
    }
  return refusals;
}

/* A loop says nothing of a call on a rare path, and no function can be inlined into itself. */
static gboolean is_false_lead(const LtsInline *call) {
  return call->caller_guid == call->callee_guid ||
         lts_call_class_get_heat(call->origin.call) == LTS_HEAT_COLD_CALL;
}

/* `import` is the thin link's refusal. Optional. */
static void note_refusal(const LtsReview *review, LtsFinding *busy, const LtsInline *call,
                         const LtsImport *import) {
  const LtsDef *defs = review->index->defs;
  LtsBusyness source = review->findings->busyness;
  g_free(busy->name);
  busy->name = call->line ? lts_path_dup_readable(call->file) : NULL;
  busy->line = call->line;
  busy->has_body = call->verdict != LTS_INLINE_NO_DEFINITION;
  busy->cause = busy->has_body ? lts_inline_get_cause(call)
                : import       ? lts_import_reason_get_name(import->reason)
                               : N_("not imported");
  busy->amount = defs[defs[lts_symbol_get_home(review->index, busy->symbol)].base].instructions;
  /* Without counts, the smaller callee goes first: more of its time is the call itself. */
  double bonus = is_measured(source) ? 0 : 1.0 / (double)(busy->amount + 2);
  busy->weight =
      source == LTS_BUSY_BY_LOOPS && is_false_lead(call) ? 0 : (double)busy->count + bonus;
}

static void match_decisions(const LtsReview *review, GHashTable *calls) {
  LtsBusyness source = review->findings->busyness;
  g_autoptr(GHashTable) refusals = index_refusals(review->run->link);
  for (guint i = 0; i < review->decisions->len; i++) {
    const LtsDecision *decision = &g_array_index(review->decisions, LtsDecision, i);
    LtsSymbolId caller = lts_index_find_symbol(review->index, decision->call.caller_guid);
    LtsSymbolId callee = lts_index_find_symbol(review->index, decision->call.callee_guid);
    LtsModuleId home = lts_symbol_get_module(review->index, caller);
    LtsFinding *busy = g_hash_table_lookup(calls, lts_pair_key(caller, callee));
    if (!busy || review->run->backends[home].leader != decision->module ||
        lts_symbol_get_home(review->index, callee) == LTS_NONE ||
        (source == LTS_BUSY_BY_LOOPS && busy->line && busy->line != decision->call.line))
      continue;
    busy->module = decision->module;
    if (!lts_inline_is_done(&decision->call)) {
      note_refusal(review, busy, &decision->call,
                   g_hash_table_lookup(refusals, lts_pair_key(home, callee)));
    } else if (!is_measured(source)) {
      /* Some of these calls were inlined, and nothing tells which. */
      busy->weight = 0;
      g_hash_table_remove(calls, lts_pair_key(caller, callee));
    }
  }
}

/* A counted call that nothing refused went through a pointer, if its callee's address is taken. */
static void note_indirect_calls(const LtsReview *review, GHashTable *calls) {
  const LtsIndex *index = review->index;
  g_autofree gboolean *is_taken = g_new0(gboolean, index->n_symbols + 1);
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++)
    for (guint32 i = 0; i < def->n_refs; i++)
      is_taken[lts_index_get_refs(index, def)[i].target] = TRUE;
  GHashTableIter each;
  g_hash_table_iter_init(&each, calls);
  for (gpointer data; g_hash_table_iter_next(&each, NULL, &data);) {
    LtsFinding *busy = data;
    if (busy->cause ||
        (!is_taken[busy->symbol] && review->findings->busyness == LTS_BUSY_BY_SAMPLES))
      continue;
    busy->is_unseen = TRUE;
    busy->cause = is_taken[busy->symbol] ? N_("virtual or indirect") : N_("no decision recorded");
    busy->module = lts_symbol_get_module(index, busy->caller);
    busy->amount = index->defs[lts_symbol_get_home(index, busy->symbol)].instructions;
    busy->weight = (double)busy->count;
  }
}

gboolean lts_review_busy_calls(LtsReview *review, GError **error) {
  g_autoptr(LtsCallCounts) counts = lts_store_load_counts(review->store, review->run, error);
  if (!counts)
    return FALSE;
  g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
  LtsBusyness source = review->has_profile ? LTS_BUSY_BY_PROFILE : LTS_BUSY_BY_LOOPS;
  if (counts->calls->len > 0)
    source = counts->is_sampled ? LTS_BUSY_BY_SAMPLES : LTS_BUSY_BY_COUNTS;
  review->findings->busyness = source;
  if (is_measured(source))
    tally_counts(review, calls, counts->calls);
  else if (source == LTS_BUSY_BY_PROFILE)
    tally_profile(review, calls);
  else if (!tally_loops(review, calls, error))
    return FALSE;
  if (g_hash_table_size(calls) > 0)
    match_decisions(review, calls);
  if (is_measured(source))
    note_indirect_calls(review, calls);
  return TRUE;
}
