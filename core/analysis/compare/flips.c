/* Which inlining decisions flipped, why, and which functions they changed.
 *
 * Without debug info a call has no identity, so calls are counted by caller and callee. The inliner
 * works from callees to callers: a function also changes when a flip changes what it inlines.
 */
#include "core/analysis/compare/compare-private.h"

#include "core/analysis/compare/reach.h"

/* The calls from one function to another, on both sides. */
typedef struct {
  const LtsInline *first;
  guint n_inlined[2];
  guint n_refused[2];
  const LtsInline *inlined[2]; /* The costliest. */
  const LtsInline *refused[2]; /* The one with the highest threshold. */
} Calls;

typedef struct {
  Calls *all;
  guint n_calls;
  GHashTable *by_pair; /* Calls */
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

static void count_decision(Tally *tally, const LtsInline *decision, int side) {
  Calls *calls = g_hash_table_lookup(tally->by_pair, decision);
  if (!calls) {
    calls = &tally->all[tally->n_calls++];
    *calls = (Calls){.first = decision};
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
                 .by_pair = g_hash_table_new(hash_pair, same_pair)};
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

static void add_flip(LtsComparison *comparison, const LtsCompareScope *scope, const Calls *calls) {
  LtsFlippedCall flip = {.module = scope->module,
                         .caller = g_string_chunk_insert(comparison->text, calls->first->caller),
                         .callee = g_string_chunk_insert(comparison->text, calls->first->callee),
                         .caller_guid = calls->first->caller_guid,
                         .callee_guid = calls->first->callee_guid,
                         .n_before = calls->n_inlined[0],
                         .n_after = calls->n_inlined[1]};
  find_cause(&flip, calls, scope);
  g_array_append_val(comparison->flips, flip);
}

/* Decisions come before what follows from them, and many calls before few. */
static int by_weight(gconstpointer a, gconstpointer b, gpointer unused) {
  const LtsFlippedCall *one = a;
  const LtsFlippedCall *other = b;
  int follows = (one->cause == LTS_FLIP_CALLS) - (other->cause == LTS_FLIP_CALLS);
  return follows ? follows
                 : ABS((int)(other->n_after - other->n_before)) -
                       ABS((int)(one->n_after - one->n_before));
}

static void add_new(GArray *flips, GHashTable *known, const GArray *more, guint limit) {
  for (guint i = 0; more && i < MIN(more->len, limit); i++)
    if (g_hash_table_add(known, GUINT_TO_POINTER(g_array_index(more, guint, i))))
      g_array_append_val(flips, g_array_index(more, guint, i));
}

/* A cost moves because the callee changed, so the flips in the callee follow. */
static void tie(GArray *flips, const GArray *nearest, const GArray *all, const LtsReach *bodies) {
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  add_new(flips, known, nearest, G_MAXUINT);
  guint most = flips->len + LTS_MOST_DISTANT_CAUSES;
  for (guint i = 0; i < flips->len && flips->len < most; i++) {
    const LtsFlippedCall *flip =
        &g_array_index(all, LtsFlippedCall, g_array_index(flips, guint, i));
    if (flip->cause == LTS_FLIP_COST)
      add_new(flips, known, lts_reach_get(bodies, flip->callee_guid), most - flips->len);
  }
}

void lts_compare_flips(LtsComparison *comparison, const LtsCompareScope *scope,
                       guint first_function) {
  GArray *flips = comparison->flips;
  guint first_flip = flips->len;
  /* From a function to the flips in it or in what it inlines, and to the flips that inline it. */
  g_autoptr(LtsReach) bodies = lts_reach_new();
  g_autoptr(LtsReach) callers = lts_reach_new();
  Tally tally = tally_decisions(scope);
  for (guint i = 0; i < tally.n_calls; i++) {
    const Calls *calls = &tally.all[i];
    if (calls->n_inlined[0] != calls->n_inlined[1])
      add_flip(comparison, scope, calls);
    else if (calls->n_inlined[0] > 0)
      lts_reach_link(bodies, calls->first->caller_guid, calls->first->callee_guid);
  }
  g_free(tally.all);
  g_hash_table_unref(tally.by_pair);
  if (flips->len == first_flip)
    return;

  g_qsort_with_data(&g_array_index(flips, LtsFlippedCall, first_flip),
                    (int)(flips->len - first_flip), sizeof(LtsFlippedCall), by_weight, NULL);
  for (guint i = first_flip; i < flips->len; i++) {
    lts_reach_mark(bodies, g_array_index(flips, LtsFlippedCall, i).caller_guid, i);
    lts_reach_mark(callers, g_array_index(flips, LtsFlippedCall, i).callee_guid, i);
  }
  lts_reach_spread(bodies);
  for (guint i = first_function; i < comparison->functions->len; i++) {
    const LtsSizeChange *function = &g_array_index(comparison->functions, LtsSizeChange, i);
    gboolean is_in_both = function->before > 0 && function->after > 0;
    tie(function->flips, lts_reach_get(is_in_both ? bodies : callers, function->guid), flips,
        bodies);
  }
}
