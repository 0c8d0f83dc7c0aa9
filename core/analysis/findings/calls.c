/* Busy calls that stayed calls. How busy a call is comes from the best source that there is: counts
 * from callgrind, else a profile's hotness, else the loops around it. */
#include "core/analysis/findings/findings-private.h"

#include "core/analysis/findings/callgrind.h"
#include "core/analysis/forecast/predict.h"
#include "core/analysis/pair-key.h"
#include "core/analysis/why/why.h"
#include "core/backend/workers/workers.h"
#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/base/paths.h"

#include <string.h>

typedef struct {
  LtsSymbolId caller;
  LtsSymbolId callee;
  double busyness; /* Calls, hotness or depth of loops. */
  guint line;      /* Of the deepest call; 0 for any. */
  const LtsDecision *refusal;
  const LtsImport *import; /* The thin link's refusal. Optional. */
  gboolean is_unclear;     /* Some of these calls were inlined, and nothing tells which. */
  const char *cause;
  double weight;
} Busy;

typedef struct {
  LtsReview *review;
  GHashTable *calls;   /* Busy, by caller and callee. */
  GHashTable *by_name; /* For callgrind: from a name to a GArray of symbols. */
} Tally;

static Busy *get_busy(Tally *tally, LtsSymbolId caller, LtsSymbolId callee) {
  const LtsIndex *index = tally->review->index;
  LtsDefId home = lts_symbol_get_home(index, callee);
  if (home != LTS_NONE && !lts_linkage_is_interposable(index->defs[home].linkage) &&
      index->defs[home].module == lts_symbol_get_module(index, caller))
    callee = index->defs[index->defs[home].base].symbol;
  Busy *busy = g_hash_table_lookup(tally->calls, lts_pair_key(caller, callee));
  if (!busy) {
    busy = g_new(Busy, 1);
    *busy = (Busy){caller, callee};
    g_hash_table_insert(tally->calls, lts_pair_key(caller, callee), busy);
  }
  return busy;
}

static void index_name(GHashTable *by_name, const char *name, LtsSymbolId symbol) {
  if (!g_hash_table_contains(by_name, name))
    g_hash_table_insert(by_name, (gpointer)name, g_array_new(FALSE, FALSE, sizeof(LtsSymbolId)));
  g_array_append_val(g_hash_table_lookup(by_name, name), symbol);
}

/* Of namesakes, the one in `file`, or else one that shares a module with `neighbour`. */
static LtsSymbolId find_counted(Tally *tally, const char *written, const char *file,
                                LtsSymbolId neighbour) {
  const LtsIndex *index = tally->review->index;
  /* A recursive function's levels are written `name'2`. */
  g_autofree char *name = g_strdelimit(lts_name_tidy(written), "'", '\0');
  lts_name_drop_decorations(name);
  GArray *symbols = g_hash_table_lookup(tally->by_name, name);
  LtsSymbolId found =
      symbols && symbols->len == 1 ? g_array_index(symbols, LtsSymbolId, 0) : LTS_NONE;
  for (guint i = 0; symbols && symbols->len > 1 && i < symbols->len; i++) {
    LtsSymbolId symbol = g_array_index(symbols, LtsSymbolId, i);
    LtsModuleId module = lts_symbol_get_module(index, symbol);
    if (lts_path_is_named(index->modules[module].summary.source_file, file))
      return symbol;
    if (neighbour != LTS_NONE && lts_symbol_get_module(index, neighbour) == module)
      found = symbol;
  }
  return found;
}

static void add_counted(const LtsCountedCall *call, gpointer tally) {
  LtsSymbolId callee = find_counted(tally, call->callee, call->callee_file, LTS_NONE);
  LtsSymbolId caller = find_counted(tally, call->caller, call->caller_file, callee);
  if (callee == LTS_NONE)
    callee = find_counted(tally, call->callee, call->callee_file, caller);
  if (caller != LTS_NONE && callee != LTS_NONE)
    get_busy(tally, caller, callee)->busyness += (double)call->count;
}

static gboolean tally_counts(Tally *tally, const char *path, GError **error) {
  const LtsIndex *index = tally->review->index;
  g_autoptr(GHashTable) by_name =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  tally->by_name = by_name;
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    LtsDefId home = lts_symbol_get_home(index, symbol);
    if (home == LTS_NONE || index->defs[home].kind != LTS_KIND_FUNCTION)
      continue;
    const char *readable = lts_names_get_full(tally->review->names, symbol);
    index_name(by_name, readable, symbol);
    if (readable != index->symbols[symbol].name)
      index_name(by_name, index->symbols[symbol].name, symbol);
  }
  return lts_callgrind_read(path, add_counted, tally, error) &&
         (g_hash_table_size(tally->calls) > 0 ||
          lts_fail(error, LTS_ERROR_INPUT,
                   _("%s: it counts no call between this link's functions; is it of another "
                     "program, or of a stripped one?"),
                   path));
}

static void tally_profile(Tally *tally) {
  const LtsIndex *index = tally->review->index;
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++)
    for (guint32 i = 0; i < def->n_calls; i++) {
      const LtsEdge *edge = &lts_index_get_calls(index, def)[i];
      if (edge->hotness >= LTS_HOTNESS_HOT)
        get_busy(tally, def->symbol, edge->target)->busyness = edge->hotness - LTS_HOTNESS_NONE;
    }
}

static void tally_module_loops(Tally *tally, LtsModuleId module, const LtsFacts *facts) {
  const LtsIndexModule *source = &tally->review->index->modules[module];
  g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint32 i = 0; i < source->summary.n_values; i++)
    g_hash_table_insert(symbols, (gpointer)(source->summary.text + source->summary.values[i].name),
                        (gpointer)&source->symbols[i]);
  for (guint i = 0; i < facts->sites->len; i++) {
    const LtsSiteFacts *site = &g_array_index(facts->sites, LtsSiteFacts, i);
    const LtsSymbolId *caller = g_hash_table_lookup(symbols, site->caller);
    const LtsSymbolId *callee = g_hash_table_lookup(symbols, site->callee);
    if (site->kind != LTS_SITE_LOOPED || !caller || !callee ||
        lts_symbol_get_home(tally->review->index, *caller) == LTS_NONE)
      continue;
    Busy *busy = get_busy(tally, *caller, *callee);
    if (site->loop_depth > busy->busyness) {
      busy->busyness = site->loop_depth;
      busy->line = site->line;
    }
  }
}

/* Without the bitcode there are no loops to go by, and that is no failure. */
static gboolean tally_loops(Tally *tally, GError **error) {
  LtsReview *review = tally->review;
  if (!review->request->may_read)
    return TRUE;
  if (!lts_lab_read_all_facts(review->lab, &review->findings->unread)) {
    if (!g_error_matches(review->findings->unread, G_IO_ERROR, G_IO_ERROR_CANCELLED))
      return TRUE;
    g_propagate_error(error, g_steal_pointer(&review->findings->unread));
    return FALSE;
  }
  for (LtsModuleId module = 0; module < review->index->n_modules; module++)
    tally_module_loops(tally, module, lts_lab_get_facts(review->lab, module, NULL));
  return TRUE;
}

static void match_decisions(Tally *tally, LtsBusyness source) {
  const LtsReview *review = tally->review;
  for (guint i = 0; i < review->decisions->len; i++) {
    const LtsDecision *decision = &g_array_index(review->decisions, LtsDecision, i);
    LtsSymbolId caller = lts_index_find_symbol(review->index, decision->call.caller_guid);
    LtsSymbolId callee = lts_index_find_symbol(review->index, decision->call.callee_guid);
    Busy *busy = g_hash_table_lookup(tally->calls, lts_pair_key(caller, callee));
    if (!busy || (busy->line && busy->line != decision->call.line))
      continue;
    LtsModuleId home = lts_symbol_get_module(review->index, caller);
    if (review->run->backends[home].leader != decision->module)
      continue;
    if (!lts_inline_is_done(&decision->call))
      busy->refusal = decision;
    else if (source != LTS_BUSY_BY_COUNTS)
      busy->is_unclear = TRUE;
  }
}

static void match_imports(Tally *tally) {
  const LtsThinLink *link = tally->review->run->link;
  g_autoptr(GHashTable) refusals = g_hash_table_new(NULL, NULL);
  for (LtsModuleId module = 0; module < link->index->n_modules; module++)
    for (guint32 i = 0; i < link->imports[module].n_entries; i++) {
      LtsImport *import = &link->imports[module].entries[i];
      if (!lts_import_is_taken(import))
        g_hash_table_insert(refusals, lts_pair_key(module, import->symbol), import);
    }
  GHashTableIter all;
  g_hash_table_iter_init(&all, tally->calls);
  for (Busy *busy; g_hash_table_iter_next(&all, NULL, (gpointer *)&busy);)
    busy->import = g_hash_table_lookup(
        refusals, lts_pair_key(lts_symbol_get_module(link->index, busy->caller), busy->callee));
}

static gboolean has_body(const Busy *busy) {
  return busy->refusal->call.verdict != LTS_INLINE_NO_DEFINITION;
}

static const char *find_cause(const Busy *busy) {
  if (has_body(busy))
    return lts_inline_get_cause(&busy->refusal->call);
  return busy->import ? lts_import_reason_get_name(busy->import->reason) : N_("not imported");
}

static guint get_size(const LtsIndex *index, LtsSymbolId symbol) {
  return index->defs[index->defs[lts_symbol_get_home(index, symbol)].base].instructions;
}

static int compare_busy(gconstpointer first, gconstpointer second) {
  const Busy *a = *(Busy *const *)first;
  const Busy *b = *(Busy *const *)second;
  if (a->weight != b->weight)
    return LTS_COMPARE(b->weight, a->weight);
  return a->caller != b->caller ? LTS_COMPARE(a->caller, b->caller)
                                : LTS_COMPARE(a->callee, b->callee);
}

/* A loop says nothing of a call on a rare path, and no function can be inlined into itself. */
static gboolean is_false_lead(const LtsReview *review, const Busy *busy) {
  LtsThresholdOrigin origin;
  return busy->caller == busy->callee ||
         (lts_inline_find_origin(&busy->refusal->call, review->run->info->settings, &origin) &&
          origin.call == LTS_CALL_COLD);
}

static GPtrArray *rank_busy(Tally *tally, LtsBusyness source) {
  const LtsReview *review = tally->review;
  GPtrArray *ranked = g_ptr_array_new();
  GHashTableIter all;
  g_hash_table_iter_init(&all, tally->calls);
  for (Busy *busy; g_hash_table_iter_next(&all, NULL, (gpointer *)&busy);) {
    if (!busy->refusal || busy->is_unclear ||
        lts_symbol_get_home(review->index, busy->callee) == LTS_NONE)
      continue;
    if (source == LTS_BUSY_BY_LOOPS && is_false_lead(review, busy))
      continue;
    busy->cause = find_cause(busy);
    /* Without counts, the smaller callee goes first: more of its time is the call itself. */
    busy->weight = busy->busyness;
    if (source != LTS_BUSY_BY_COUNTS)
      busy->weight += 1.0 / (get_size(review->index, busy->callee) + 2);
    g_ptr_array_add(ranked, busy);
  }
  g_ptr_array_sort(ranked, compare_busy);
  return ranked;
}

static void add_finding(LtsReview *review, const Busy *busy, guint n_alike) {
  const LtsInline *call = &busy->refusal->call;
  LtsFinding *finding = lts_review_add(review, LTS_FINDING_BUSY_CALL, busy->weight, busy->callee);
  finding->caller = busy->caller;
  finding->module = busy->refusal->module;
  finding->name = call->line ? lts_path_dup_readable(call->file) : NULL;
  finding->call.cause = busy->cause;
  finding->call.has_body = has_body(busy);
  finding->call.busyness = (gint64)busy->busyness;
  finding->call.line = call->line;
  finding->call.instructions = get_size(review->index, busy->callee);
  finding->call.n_alike = n_alike;
}

static gboolean is_alike(const Busy *a, const Busy *b) {
  return g_str_equal(a->cause, b->cause) && has_body(a) == has_body(b);
}

/* Each round takes the busiest call that is left, and all of its cause. */
static void add_by_cause(LtsReview *review, GPtrArray *ranked) {
  for (guint first = 0; first < ranked->len; first++) {
    const Busy *leader = ranked->pdata[first];
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    for (guint i = first; leader && i < ranked->len; i++)
      if (ranked->pdata[i] && is_alike(leader, ranked->pdata[i]))
        g_ptr_array_add(alike, g_steal_pointer(&ranked->pdata[i]));
    for (guint i = 0; i < MIN(alike->len, review->request->limit); i++)
      add_finding(review, alike->pdata[i], alike->len);
  }
}

gboolean lts_review_busy_calls(LtsReview *review, GError **error) {
  g_autoptr(GHashTable) calls = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  Tally tally = {review, calls};
  LtsBusyness source = LTS_BUSY_BY_COUNTS;
  if (!review->request->callgrind)
    source = review->has_profile ? LTS_BUSY_BY_PROFILE : LTS_BUSY_BY_LOOPS;
  if (source == LTS_BUSY_BY_PROFILE)
    tally_profile(&tally);
  if ((source == LTS_BUSY_BY_COUNTS && !tally_counts(&tally, review->request->callgrind, error)) ||
      (source == LTS_BUSY_BY_LOOPS && !tally_loops(&tally, error)))
    return FALSE;
  review->findings->busyness = source;
  if (g_hash_table_size(calls) == 0)
    return TRUE;
  match_decisions(&tally, source);
  match_imports(&tally);
  g_autoptr(GPtrArray) ranked = rank_busy(&tally, source);
  add_by_cause(review, ranked);
  return TRUE;
}
