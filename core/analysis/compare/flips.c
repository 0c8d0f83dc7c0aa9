/* Which inlining decisions flipped, why, and which functions they changed.
 *
 * Without debug info a call has no identity, so calls are counted by caller and callee. The inliner
 * works from callees to callers: a function also changes when a flip changes what it inlines.
 */
#include "core/analysis/compare/compare-private.h"

/* The calls from one function to another, on both sides. */
typedef struct Calls Calls;
struct Calls {
  const LtsInline *first;
  guint n_inlined[2];
  guint n_refused[2];
  const LtsInline *inlined[2]; /* The costliest. */
  const LtsInline *refused[2]; /* The one with the highest threshold. */
  guint flip;                  /* A position in the comparison's flips, or LTS_NONE. */
  guint visit;                 /* The last function whose search came here, counted from 1. */
  Calls *next_from_caller;
  Calls *next_to_callee; /* Only flipped calls are chained by callee. */
};

typedef struct {
  Calls *all;
  guint n_calls;
  GHashTable *by_pair;   /* Calls */
  GHashTable *by_caller; /* GUID to Calls */
  GHashTable *by_callee;
} Tally;

static guint hash_pair(gconstpointer decision) {
  const LtsInline *call = decision;
  return (guint)(call->caller_guid * 31 + call->callee_guid);
}

static gboolean same_pair(gconstpointer a, gconstpointer b) {
  const LtsInline *one = a;
  const LtsInline *other = b;
  return one->caller_guid == other->caller_guid && one->callee_guid == other->callee_guid;
}

/* Makes `calls` the head of the GUID's chain, and returns the old head. */
static Calls *push(GHashTable *heads, const guint64 *guid, Calls *calls) {
  Calls *head = g_hash_table_lookup(heads, guid);
  g_hash_table_insert(heads, (gpointer)guid, calls);
  return head;
}

static void count_decision(Tally *tally, const LtsInline *decision, int side) {
  Calls *calls = g_hash_table_lookup(tally->by_pair, decision);
  if (!calls) {
    calls = &tally->all[tally->n_calls++];
    *calls = (Calls){.first = decision, .flip = LTS_NONE};
    g_hash_table_insert(tally->by_pair, (gpointer)decision, calls);
  }
  if (lts_inline_is_done(decision)) {
    if (calls->n_inlined[side]++ == 0 || decision->cost > calls->inlined[side]->cost)
      calls->inlined[side] = decision;
  } else if (calls->n_refused[side]++ == 0 ||
             decision->threshold >= calls->refused[side]->threshold) {
    calls->refused[side] = decision;
  }
}

static GArray *get_decisions(const LtsCompareScope *scope, int side, guint outcome) {
  return ((const LtsOutcome *)scope->outcomes[side]->pdata[outcome])->inlines;
}

static Tally tally_decisions(const LtsCompareScope *scope) {
  gsize n_decisions = 0;
  for (int side = 0; side < 2; side++)
    for (guint i = 0; i < scope->outcomes[side]->len; i++)
      n_decisions += get_decisions(scope, side, i)->len;
  Tally tally = {.all = g_new(Calls, n_decisions),
                 .by_pair = g_hash_table_new(hash_pair, same_pair),
                 .by_caller = g_hash_table_new(g_int64_hash, g_int64_equal),
                 .by_callee = g_hash_table_new(g_int64_hash, g_int64_equal)};
  for (int side = 0; side < 2; side++)
    for (guint i = 0; i < scope->outcomes[side]->len; i++) {
      GArray *decisions = get_decisions(scope, side, i);
      for (guint j = 0; j < decisions->len; j++)
        count_decision(&tally, &g_array_index(decisions, LtsInline, j), side);
    }
  return tally;
}

static void read_import(const LtsCompareScope *scope, int side, const LtsImport *import,
                        gint64 *size, gint64 *threshold) {
  if (!import || (import->reason != LTS_IMPORT_FITS && import->reason != LTS_IMPORT_TOO_LARGE))
    return;
  const LtsDef *defs = scope->runs[side]->link->index->defs;
  *size = defs[defs[import->copy].base].instructions;
  *threshold = import->threshold;
}

static void find_cause(LtsFlippedCall *flip, const Calls *calls, const LtsCompareScope *scope) {
  int more = calls->n_inlined[1] > calls->n_inlined[0];
  const LtsInline *inlined = calls->inlined[more];
  const LtsInline *refused = calls->refused[!more];
  flip->refused_cost = flip->refused_threshold = flip->taken_cost = flip->taken_threshold = -1;
  /* Refusals that both runs make, as of a cold call, explain nothing. */
  if (!refused || (refused->verdict != LTS_INLINE_NO_DEFINITION &&
                   calls->n_refused[!more] <= calls->n_refused[more])) {
    flip->cause = LTS_FLIP_CALLS;
  } else if (refused->verdict == LTS_INLINE_NO_DEFINITION) {
    flip->cause = LTS_FLIP_IMPORT;
    read_import(scope, !more, lts_compare_find_import(scope, !more, flip->callee_guid),
                &flip->refused_cost, &flip->refused_threshold);
    read_import(scope, more, lts_compare_find_import(scope, more, flip->callee_guid),
                &flip->taken_cost, &flip->taken_threshold);
  } else if (refused->verdict == LTS_INLINE_TOO_COSTLY && inlined->verdict == LTS_INLINE_DONE) {
    flip->cause = inlined->cost >= refused->threshold ? LTS_FLIP_THRESHOLD : LTS_FLIP_COST;
    flip->refused_cost = refused->cost;
    flip->refused_threshold = refused->threshold;
    flip->taken_cost = inlined->cost;
    flip->taken_threshold = inlined->threshold;
  } else {
    flip->cause = LTS_FLIP_RULE;
  }
}

static void add_flip(LtsComparison *comparison, const LtsCompareScope *scope, Calls *calls) {
  LtsFlippedCall flip = {.module = scope->module,
                         .caller = g_string_chunk_insert(comparison->text, calls->first->caller),
                         .callee = g_string_chunk_insert(comparison->text, calls->first->callee),
                         .caller_guid = calls->first->caller_guid,
                         .callee_guid = calls->first->callee_guid,
                         .n_before = calls->n_inlined[0],
                         .n_after = calls->n_inlined[1]};
  find_cause(&flip, calls, scope);
  calls->flip = comparison->flips->len;
  g_array_append_val(comparison->flips, flip);
}

/* Searches outwards from a function through what it inlines, and adds the nearest flips. */
static void tie_to_body(GArray *flips, guint64 guid, const Tally *tally, guint visit) {
  guint n_known = flips->len;
  g_autoptr(GArray) bodies = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_array_append_val(bodies, guid);
  for (guint next = 0; next < bodies->len && flips->len == n_known;)
    for (guint level_end = bodies->len; next < level_end; next++) {
      Calls *calls = g_hash_table_lookup(tally->by_caller, &g_array_index(bodies, guint64, next));
      for (; calls && calls->visit != visit; calls = calls->next_from_caller) {
        calls->visit = visit;
        if (calls->flip != LTS_NONE)
          g_array_append_val(flips, calls->flip);
        else
          g_array_append_val(bodies, calls->first->callee_guid);
      }
    }
}

/* A cost moves because the callee changed, so the flips in the callee follow. */
static void tie_to_costs(GArray *flips, const GArray *all, const Tally *tally, guint visit) {
  for (guint i = 0; i < flips->len; i++) {
    const LtsFlippedCall *flip =
        &g_array_index(all, LtsFlippedCall, g_array_index(flips, guint, i));
    if (flip->cause == LTS_FLIP_COST)
      tie_to_body(flips, flip->callee_guid, tally, visit);
  }
}

static void tie_to_callers(LtsSizeChange *function, const Tally *tally) {
  const Calls *calls = g_hash_table_lookup(tally->by_callee, &function->guid);
  for (; calls; calls = calls->next_to_callee)
    g_array_append_val(function->flips, calls->flip);
}

/* Decisions come before what follows from them, and many calls before few. */
static int by_weight(gconstpointer a, gconstpointer b, gpointer flips) {
  const LtsFlippedCall *one = &g_array_index((GArray *)flips, LtsFlippedCall, *(const guint *)a);
  const LtsFlippedCall *other = &g_array_index((GArray *)flips, LtsFlippedCall, *(const guint *)b);
  int follows = (one->cause == LTS_FLIP_CALLS) - (other->cause == LTS_FLIP_CALLS);
  return follows ? follows
                 : ABS((int)(other->n_after - other->n_before)) -
                       ABS((int)(one->n_after - one->n_before));
}

void lts_compare_flips(LtsComparison *comparison, const LtsCompareScope *scope,
                       guint first_function) {
  Tally tally = tally_decisions(scope);
  for (guint i = 0; i < tally.n_calls; i++) {
    Calls *calls = &tally.all[i];
    if (calls->n_inlined[0] || calls->n_inlined[1])
      calls->next_from_caller = push(tally.by_caller, &calls->first->caller_guid, calls);
    if (calls->n_inlined[0] != calls->n_inlined[1]) {
      add_flip(comparison, scope, calls);
      calls->next_to_callee = push(tally.by_callee, &calls->first->callee_guid, calls);
    }
  }
  for (guint i = first_function; i < comparison->functions->len; i++) {
    LtsSizeChange *function = &g_array_index(comparison->functions, LtsSizeChange, i);
    if (function->before == 0 || function->after == 0)
      tie_to_callers(function, &tally);
    else
      tie_to_body(function->flips, function->guid, &tally, i + 1);
    g_array_sort_with_data(function->flips, by_weight, comparison->flips);
    tie_to_costs(function->flips, comparison->flips, &tally, i + 1);
  }
  g_free(tally.all);
  g_hash_table_unref(tally.by_pair);
  g_hash_table_unref(tally.by_caller);
  g_hash_table_unref(tally.by_callee);
}
