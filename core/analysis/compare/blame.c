/* Gives each function's change of size to its causes.
 *
 * The change is exact. If several callees flipped in the function, or in what it inlines, they
 * share it by an estimate of each one's size. A callee also has the coming and going of its own
 * body. So its sum is what its inlining cost the program, and the sums of all causes are the whole
 * change. */
#include "core/analysis/compare/compare-private.h"

#include "core/base/order.h"

#include <math.h>

/* Of what a function inlines, only the weightiest flips are handed up to it. */
#define MOST_INHERITED 8
/* Rough figures for x86-64. They only weigh callees against each other. */
#define BYTES_PER_INSTRUCTION 3.5
#define BYTES_PER_COST 0.5
#define COST_OF_A_CALL 40

static double estimate_copy(const LtsCompareScope *scope, GHashTable *bodies,
                            const LtsFlippedCall *flip) {
  guint64 body = GPOINTER_TO_SIZE(g_hash_table_lookup(bodies, GSIZE_TO_POINTER(flip->callee_guid)));
  if (body)
    return (double)body;
  if (flip->cost > -COST_OF_A_CALL)
    return (double)(flip->cost + COST_OF_A_CALL) * BYTES_PER_COST;
  const LtsDef *def =
      lts_compare_find_body(scope, flip->n_inlined[1] > flip->n_inlined[0], flip->callee_guid);
  return BYTES_PER_INSTRUCTION * (def ? MAX(def->instructions, 1) : 1);
}

static GArray *get_shares(GHashTable *all, guint64 function) {
  GArray *shares = g_hash_table_lookup(all, GSIZE_TO_POINTER(function));
  if (!shares)
    g_hash_table_insert(all, GSIZE_TO_POINTER(function),
                        shares = g_array_new(FALSE, FALSE, sizeof(LtsShare)));
  return shares;
}

/* Decisions come before what follows from them. */
static int weightiest_first(gconstpointer first, gconstpointer second) {
  const LtsShare *a = first, *b = second;
  int follows = (a->flip->cause == LTS_FLIP_CALLS) - (b->flip->cause == LTS_FLIP_CALLS);
  return follows ? follows : LTS_COMPARE(fabs(b->bytes), fabs(a->bytes));
}

static gint64 count_calls(const LtsFlippedCall *flip) {
  return (gint64)flip->n_inlined[1] - flip->n_inlined[0];
}

/* The inliner works from callees to callers, so a callee has all of its shares by then. */
GHashTable *lts_compare_weigh_flips(const LtsCompareScope *scope) {
  const LtsComparison *comparison = scope->comparison;
  g_autoptr(GHashTable) bodies = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) sorted = g_hash_table_new(NULL, NULL);
  for (guint i = scope->first_function; i < comparison->functions->len; i++) {
    const LtsSizeChange *function = comparison->functions->pdata[i];
    if (function->bytes[0] == 0 || function->bytes[1] == 0)
      g_hash_table_insert(bodies, GSIZE_TO_POINTER(function->guid),
                          GSIZE_TO_POINTER(function->bytes[0] + function->bytes[1]));
  }
  GHashTable *all = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  for (guint i = scope->first_flip; i < comparison->flips->len; i++) {
    const LtsFlippedCall *flip = comparison->flips->pdata[i];
    LtsShare share = {flip, (double)count_calls(flip),
                      (double)count_calls(flip) * estimate_copy(scope, bodies, flip)};
    g_array_append_val(get_shares(all, flip->caller_guid), share);
  }
  for (guint i = 0; g_hash_table_size(all) > 0 && i < scope->kept_calls->len; i++) {
    const LtsKeptCalls *calls = &g_array_index(scope->kept_calls, LtsKeptCalls, i);
    GArray *inner = g_hash_table_lookup(all, GSIZE_TO_POINTER(calls->callee));
    if (!inner || calls->caller == calls->callee)
      continue;
    if (g_hash_table_add(sorted, inner))
      g_array_sort(inner, weightiest_first);
    GArray *outer = get_shares(all, calls->caller);
    for (guint j = 0; j < MIN(inner->len, MOST_INHERITED); j++) {
      LtsShare share = g_array_index(inner, LtsShare, j);
      share.calls = CLAMP(share.calls * calls->count, -G_MAXINT32, G_MAXINT32);
      share.bytes = CLAMP(share.bytes * calls->count, -G_MAXINT32, G_MAXINT32);
      g_array_append_val(outer, share);
    }
  }
  GHashTableIter next;
  g_hash_table_iter_init(&next, all);
  for (gpointer shares; g_hash_table_iter_next(&next, NULL, &shares);)
    g_array_sort(shares, weightiest_first);
  return all;
}

static LtsCause *get_callee(LtsComparison *comparison, const LtsFlippedCall *flip) {
  return lts_compare_get_cause(comparison, LTS_CAUSE_INLINING, flip->callee_guid, flip->callee);
}

/* Each has its estimate, and of what that misses a part by its weight. Rounding carries over. */
static void share_out(LtsComparison *comparison, const GArray *all, gint64 bytes) {
  const LtsShare *shares = (const LtsShare *)all->data;
  gboolean follows = shares[0].flip->cause == LTS_FLIP_CALLS, is_shared = FALSE;
  guint count = 0;
  double expected = 0, weight = 0, due = 0;
  for (; count < all->len && (shares[count].flip->cause == LTS_FLIP_CALLS) == follows; count++) {
    expected += shares[count].bytes;
    weight += fabs(shares[count].bytes);
    is_shared |= shares[count].flip->callee_guid != shares[0].flip->callee_guid;
  }
  gint64 given = 0;
  for (guint i = 0; i < count; i++) {
    due += shares[i].bytes + ((double)bytes - expected) * fabs(shares[i].bytes) / weight;
    gint64 part = (i + 1 == count ? bytes : llround(due)) - given;
    LtsCause *cause = get_callee(comparison, shares[i].flip);
    cause->bytes += part;
    cause->is_shared |= is_shared;
    given += part;
  }
}

static gboolean is_edited(const LtsCompareScope *scope, guint64 guid) {
  const LtsDef *before = lts_compare_find_body(scope, 0, guid);
  const LtsDef *after = lts_compare_find_body(scope, 1, guid);
  return before && after ? before->instructions != after->instructions : before != after;
}

static gboolean is_native(const LtsCompareScope *scope, const LtsSizeChange *function) {
  for (int side = 0; side < 2; side++) {
    const LtsDef *body = lts_compare_find_body(scope, side, function->guid);
    if (body && lts_index_has_backend(scope->runs[side]->link->index, body->module))
      return FALSE;
  }
  return !g_hash_table_contains(scope->backends, function->module);
}

/* For a function in which no call flipped. With nothing else to go by, only edits can have changed
 * it if the runs differ in nothing else. */
static LtsCause *find_other_cause(const LtsCompareScope *scope, const LtsSizeChange *function) {
  static const LtsCauseKind kinds[] = {[LTS_INFLUENCE_EDIT] = LTS_CAUSE_EDIT,
                                       [LTS_INFLUENCE_BODY] = LTS_CAUSE_INFERENCE,
                                       [LTS_INFLUENCE_VALUE] = LTS_CAUSE_INFERENCE,
                                       [LTS_INFLUENCE_SCOPE] = LTS_CAUSE_SCOPE,
                                       [LTS_INFLUENCE_LIVENESS] = LTS_CAUSE_DEAD_CODE};
  LtsComparison *comparison = scope->comparison;
  if (function->removal == LTS_DROPPED)
    return lts_compare_get_cause(comparison, LTS_CAUSE_DROPPING, function->guid, function->name);
  if (function->influences->len > 0) {
    const LtsInfluence *influence = function->influences->pdata[0];
    return lts_compare_get_cause(comparison, kinds[influence->kind], influence->guid,
                                 influence->symbol);
  }
  return lts_compare_get_cause(comparison,
                               scope->has_only_edits ? LTS_CAUSE_EDIT : LTS_CAUSE_REMAINDER,
                               function->guid, function->name);
}

static void blame(const LtsCompareScope *scope, const LtsSizeChange *function,
                  const GArray *shares) {
  LtsComparison *comparison = scope->comparison;
  gint64 bytes = (gint64)function->bytes[1] - (gint64)function->bytes[0];
  gboolean is_in_both = function->bytes[0] > 0 && function->bytes[1] > 0;
  LtsCause *cause = NULL;
  if (is_native(scope, function) && function->removal != LTS_DROPPED)
    cause = lts_compare_get_cause(comparison, LTS_CAUSE_NATIVE,
                                  lts_hash_data(function->module, strlen(function->module)).low,
                                  function->module);
  else if (is_edited(scope, function->guid))
    cause = lts_compare_get_cause(comparison, LTS_CAUSE_EDIT, function->guid, function->name);
  else if (lts_compare_is_dead_in_one(scope, function->guid))
    cause = lts_compare_get_cause(comparison, LTS_CAUSE_DEAD_CODE, function->guid, function->name);
  else if (!is_in_both &&
           g_hash_table_contains(comparison->by_cause,
                                 GSIZE_TO_POINTER(function->guid + LTS_CAUSE_INLINING)))
    cause = lts_compare_get_cause(comparison, LTS_CAUSE_INLINING, function->guid, function->name);
  else if (is_in_both && shares)
    share_out(comparison, shares, bytes);
  else
    cause = find_other_cause(scope, function);
  if (cause)
    cause->bytes += bytes;
}

void lts_compare_blame(const LtsCompareScope *scope, GHashTable *shares) {
  LtsComparison *comparison = scope->comparison;
  for (guint i = scope->first_flip; i < comparison->flips->len; i++) {
    const LtsFlippedCall *flip = comparison->flips->pdata[i];
    LtsCause *cause = get_callee(comparison, flip);
    cause->calls += count_calls(flip);
    cause->import_calls += flip->cause == LTS_FLIP_IMPORT ? count_calls(flip) : 0;
  }
  for (guint i = scope->first_function; i < comparison->functions->len; i++) {
    const LtsSizeChange *function = comparison->functions->pdata[i];
    if (!function->is_settled && function->bytes[0] > 0 && function->bytes[1] > 0)
      blame(scope, function, g_hash_table_lookup(shares, GSIZE_TO_POINTER(function->guid)));
  }
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(ABS((*(LtsCause *const *)b)->bytes), ABS((*(LtsCause *const *)a)->bytes));
}

/* A body comes and goes with its calls in any backend, so it waits until all are compared. */
void lts_compare_finish_causes(const LtsCompareScope *scope) {
  LtsComparison *comparison = scope->comparison;
  for (guint i = 0; i < comparison->functions->len; i++) {
    const LtsSizeChange *function = comparison->functions->pdata[i];
    if (!function->is_settled && (function->bytes[0] == 0 || function->bytes[1] == 0))
      blame(scope, function, NULL);
  }
  g_hash_table_remove_all(comparison->by_cause);
  for (guint i = comparison->causes->len; i-- > 0;) {
    LtsCause *cause = comparison->causes->pdata[i];
    if (cause->kind == LTS_CAUSE_INLINING && 2 * ABS(cause->import_calls) > ABS(cause->calls))
      cause->kind = LTS_CAUSE_IMPORT;
    if (cause->bytes == 0)
      g_ptr_array_remove_index_fast(comparison->causes, i);
  }
  g_ptr_array_sort(comparison->causes, largest_first);
}
