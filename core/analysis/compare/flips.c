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

static void count_decision(Calls *calls, const LtsInline *decision, int side) {
  if (lts_inline_is_done(decision)) {
    if (calls->n_inlined[side]++ == 0 || decision->cost > calls->inlined[side]->cost)
      calls->inlined[side] = decision;
  } else if (calls->n_refused[side]++ == 0 ||
             decision->threshold >= calls->refused[side]->threshold) {
    calls->refused[side] = decision;
  }
}

/* Counts the calls that are inlined, or else the refusals of the pairs that have such a one. */
static void tally(const LtsCompareScope *scope, int side, gboolean inlined, GHashTable *by_pair,
                  GPtrArray *all) {
  LtsTwins *twins = scope->comparison->twins;
  for (guint i = 0; i < scope->outcomes[side]->len; i++) {
    const GArray *decisions = ((const LtsOutcome *)scope->outcomes[side]->pdata[i])->inlines;
    for (guint j = 0; j < decisions->len; j++) {
      LtsInline *decision = &g_array_index(decisions, LtsInline, j);
      if (lts_inline_is_done(decision) != inlined)
        continue;
      decision->caller_guid = lts_twins_identify(twins, decision->caller_guid, decision->caller);
      decision->callee_guid = lts_twins_identify(twins, decision->callee_guid, decision->callee);
      /* GUIDs are hashes, so this is one too. */
      gpointer key = GSIZE_TO_POINTER(decision->caller_guid * 31 + decision->callee_guid);
      Calls *calls = g_hash_table_lookup(by_pair, key);
      if (!calls && inlined) {
        g_ptr_array_add(all, calls = g_memdup2(&(Calls){decision}, sizeof(Calls)));
        g_hash_table_insert(by_pair, key, calls);
      }
      if (calls)
        count_decision(calls, decision, side);
    }
  }
}

/* An array of the Calls that either run inlines, in the order of the first that is. */
static GPtrArray *tally_decisions(const LtsCompareScope *scope) {
  GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) by_pair = g_hash_table_new(NULL, NULL);
  for (int inlined = TRUE; inlined >= FALSE; inlined--)
    for (int side = 0; side < 2; side++)
      tally(scope, side, inlined, by_pair, all);
  return all;
}

static void add_flip(const LtsCompareScope *scope, const Calls *calls) {
  LtsFlippedCall flip = {scope->module,
                         g_string_chunk_insert(scope->comparison->text, calls->first->caller),
                         g_string_chunk_insert(scope->comparison->text, calls->first->callee),
                         calls->first->caller_guid,
                         calls->first->callee_guid,
                         {calls->n_inlined[0], calls->n_inlined[1]},
                         LTS_FLIP_RULE,
                         .thresholds = {-1, -1}};
  int more = calls->n_inlined[1] > calls->n_inlined[0];
  const LtsInline *inlined = calls->inlined[more];
  const LtsInline *refused = calls->refused[!more];
  flip.cost = inlined->has_cost ? (gint64)inlined->cost + inlined->origin.last_call : G_MININT32;
  if (refused && refused->verdict == LTS_INLINE_NO_DEFINITION) {
    flip.cause = LTS_FLIP_IMPORT;
  } else if (!refused || calls->n_refused[!more] <= calls->n_refused[more]) {
    /* Refusals that both runs make, as of a cold call, explain nothing. */
    flip.cause = LTS_FLIP_CALLS;
  } else if (refused->verdict == LTS_INLINE_TOO_COSTLY && inlined->verdict == LTS_INLINE_DONE) {
    flip.cause = inlined->cost >= refused->threshold ? LTS_FLIP_THRESHOLD : LTS_FLIP_COST;
    flip.amount = inlined->cost;
    flip.is_last_call = inlined->origin.last_call > refused->origin.last_call;
    flip.thresholds[more] = inlined->threshold;
    flip.thresholds[!more] = refused->threshold;
  }
  g_ptr_array_add(scope->comparison->flips, g_memdup2(&flip, sizeof flip));
}

/* Decisions come before what follows from them, and many calls before few. */
static int by_weight(gconstpointer a, gconstpointer b, gpointer unused) {
  const LtsFlippedCall *one = *(LtsFlippedCall *const *)a;
  const LtsFlippedCall *other = *(LtsFlippedCall *const *)b;
  int follows = (one->cause == LTS_FLIP_CALLS) - (other->cause == LTS_FLIP_CALLS);
  return follows ? follows
                 : ABS((int)(other->n_inlined[1] - other->n_inlined[0])) -
                       ABS((int)(one->n_inlined[1] - one->n_inlined[0]));
}

static void add_new(GPtrArray *flips, GHashTable *known, const GPtrArray *more, guint limit) {
  for (guint i = 0; i < MIN(more->len, limit); i++)
    if (g_hash_table_add(known, more->pdata[i]))
      g_ptr_array_add(flips, more->pdata[i]);
}

/* A cost moves because the callee changed, so the flips in the callee follow. */
static void tie(GPtrArray *flips, const GPtrArray *nearest, LtsReach *bodies) {
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  add_new(flips, known, nearest, G_MAXUINT);
  guint most = flips->len + LTS_MOST_DISTANT_CAUSES;
  for (guint i = 0; i < flips->len && flips->len < most; i++) {
    const LtsFlippedCall *flip = flips->pdata[i];
    if (flip->cause == LTS_FLIP_COST)
      add_new(flips, known, lts_reach_get(bodies, flip->callee_guid), most - flips->len);
  }
}

void lts_compare_flips(const LtsCompareScope *scope) {
  /* From a function to the flips in it or in what it inlines, and to the flips that inline it. */
  g_auto(LtsReach) bodies = lts_reach_new();
  g_auto(LtsReach) callers = lts_reach_new();
  g_autoptr(GPtrArray) all = tally_decisions(scope);
  for (guint i = 0; i < all->len; i++) {
    const Calls *calls = all->pdata[i];
    LtsKeptCalls kept = {calls->first->caller_guid, calls->first->callee_guid,
                         MIN(calls->n_inlined[0], calls->n_inlined[1])};
    if (kept.count > 0)
      g_array_append_val(scope->kept_calls, kept);
    if (calls->n_inlined[0] != calls->n_inlined[1])
      add_flip(scope, calls);
    else if (calls->n_inlined[0] > 0)
      lts_reach_link(&bodies, calls->first->caller_guid, calls->first->callee_guid);
  }
  GPtrArray *flips = scope->comparison->flips;
  if (flips->len == scope->first_flip)
    return;

  g_qsort_with_data(flips->pdata + scope->first_flip, (int)(flips->len - scope->first_flip),
                    sizeof(gpointer), by_weight, NULL);
  for (guint i = scope->first_flip; i < flips->len; i++) {
    LtsFlippedCall *flip = flips->pdata[i];
    lts_reach_mark(&bodies, flip->caller_guid, flip);
    lts_reach_mark(&callers, flip->callee_guid, flip);
  }
  lts_reach_spread(&bodies);
  for (guint i = scope->first_function; i < scope->comparison->functions->len; i++) {
    const LtsSizeChange *function = scope->comparison->functions->pdata[i];
    gboolean is_in_both = function->bytes[0] > 0 && function->bytes[1] > 0;
    if (!function->is_settled)
      tie(function->flips, lts_reach_get(is_in_both ? &bodies : &callers, function->guid), &bodies);
  }
}
