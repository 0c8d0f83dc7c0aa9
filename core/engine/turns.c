#include "core/engine/turns.h"

#include "core/backend/plan/backend-config.h"
#include "core/base/order.h"

/* A call that could not be inlined after all had still been advised. */
static gboolean was_advised(const LtsInline *decision) {
  return decision->verdict != LTS_INLINE_TOO_COSTLY;
}

static gboolean can_flip(const LtsInline *decision) {
  return decision->origin.call &&
         (decision->verdict == LTS_INLINE_DONE || decision->verdict == LTS_INLINE_TOO_COSTLY);
}

gboolean lts_inline_flips_under(const LtsInline *decision, const LtsThresholds *thresholds) {
  const LtsThresholdOrigin *origin = &decision->origin;
  if (!can_flip(decision))
    return FALSE;
  gint32 base = lts_call_class_get_base(origin->call, thresholds);
  gboolean inlines =
      base >= 0 ? base >= origin->turn : decision->cost < lts_bonuses_add(origin->bonuses, base);
  return inlines != was_advised(decision);
}

gboolean lts_inline_flip(const LtsInline *decision, double margin, LtsSettings *settings) {
  double turn = decision->origin.turn;
  gint64 base = (gint64)(was_advised(decision) ? (turn - 1) / (1 + margin) : turn * (1 + margin));
  return can_flip(decision) && (turn > 0 || !was_advised(decision)) && lts_base_is_tame(base) &&
         lts_call_class_aim(decision->origin.call, (gint32)base, settings);
}

static gboolean has_usual_options(const LtsRun *run) {
  g_autoptr(LtsConfig) config = lts_config_new(run->line, run->info->settings);
  return config->is_usual;
}

static gboolean differs_by_flips_alone(const LtsRun *run, LtsModuleId module,
                                       const LtsThresholds *thresholds) {
  LtsThresholds before = lts_thresholds_from_settings(run->info->settings);
  LtsStanding rest = run->backends[module].standing;
  for (LtsCallClass call = 0; call < LTS_N_CLASSES; call++)
    rest.slots[call].is_bound = FALSE;
  /* At a threshold of 0 a hot call's benefit is not estimated, which no record shows. */
  gint32 old = before.values[LTS_BASE_HOT_CALL], new = thresholds->values[LTS_BASE_HOT_CALL];
  return !rest.may_defer && (old == 0) == (new == 0) &&
         lts_standing_holds(&rest, &before, thresholds);
}

gboolean lts_run_differs_by_flips_alone(const LtsRun *run, LtsModuleId module,
                                        const LtsThresholds *thresholds) {
  return has_usual_options(run) && differs_by_flips_alone(run, module, thresholds);
}

struct LtsTurns {
  GArray *fronts;     /* LtsDecision: those that some thresholds flip first in their backend. */
  GHashTable *counts; /* From the first LtsInline of a kind to how many there are. */
  GStringChunk *text;
};

static guint hash_kind(gconstpointer decision) {
  const LtsInline *call = decision;
  return ((guint)call->cost * LTS_N_CLASSES + call->origin.call) * 2 + was_advised(call);
}

static gboolean have_same_kind(gconstpointer first, gconstpointer second) {
  const LtsInline *a = first, *b = second;
  return a->cost == b->cost && a->verdict == b->verdict &&
         memcmp(&a->origin, &b->origin, sizeof a->origin) == 0;
}

static void count_decision(LtsTurns *turns, const LtsInline *call) {
  gpointer first, count = NULL;
  if (g_hash_table_lookup_extended(turns->counts, call, &first, &count))
    g_hash_table_steal(turns->counts, first);
  else
    first = g_memdup2(call, sizeof *call);
  g_hash_table_insert(turns->counts, first, GSIZE_TO_POINTER(GPOINTER_TO_SIZE(count) + 1));
}

/* A decision can be the first to flip only if it is nearer to its threshold than all before it. */
static void add_module(LtsTurns *turns, LtsModuleId module, const GArray *decisions) {
  LtsStanding so_far = {0};
  for (guint i = 0; i < decisions->len; i++) {
    if (!can_flip(&g_array_index(decisions, LtsInline, i)))
      continue;
    LtsDecision decision = {g_array_index(decisions, LtsInline, i), module, i};
    LtsInline *call = &decision.call;
    count_decision(turns, call);
    LtsRange own = was_advised(call) ? (LtsRange){call->origin.turn, G_MAXINT32}
                                     : (LtsRange){0, call->origin.turn - 1};
    LtsRange others = so_far.slots[call->origin.call].range;
    if (so_far.slots[call->origin.call].is_bound && own.low <= others.low &&
        own.high >= others.high)
      continue;
    lts_standing_narrow(&so_far, call->origin.call, own);
    call->caller = g_string_chunk_insert_const(turns->text, call->caller);
    call->callee = g_string_chunk_insert_const(turns->text, call->callee);
    call->file = g_string_chunk_insert_const(turns->text, call->file);
    call->reason = call->site = "";
    call->through = 0;
    call->conflict = LTS_NO_CONFLICT;
    g_array_append_val(turns->fronts, decision);
  }
}

LtsTurns *lts_turns_load(LtsStore *store, const LtsRun *run, const LtsThresholds *only,
                         GError **error) {
  g_autoptr(LtsTurns) turns = g_atomic_rc_box_new(LtsTurns);
  *turns = (LtsTurns){g_array_new(FALSE, FALSE, sizeof(LtsDecision)),
                      g_hash_table_new_full(hash_kind, have_same_kind, g_free, NULL),
                      g_string_chunk_new(4096)};
  LtsThresholds own = lts_thresholds_from_settings(run->info->settings);
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  for (LtsModuleId module = 0; module < run->info->n_modules; module++) {
    if (only && lts_standing_holds(&run->backends[module].standing, &own, only))
      continue;
    g_autoptr(LtsOutcome) outcome = lts_outcome_load(store, cache, run, module, error);
    if (!outcome)
      return NULL;
    add_module(turns, module, outcome->inlines);
  }
  return g_steal_pointer(&turns);
}

LtsTurns *lts_turns_ref(LtsTurns *turns) {
  return g_atomic_rc_box_acquire(turns);
}

static void clear_turns(gpointer data) {
  LtsTurns *turns = data;
  g_array_unref(turns->fronts);
  g_hash_table_unref(turns->counts);
  g_string_chunk_free(turns->text);
}

void lts_turns_unref(LtsTurns *turns) {
  g_atomic_rc_box_release_full(turns, clear_turns);
}

void lts_turns_for_each(const LtsTurns *turns, LtsTurnFunc func, gpointer data) {
  GHashTableIter iter;
  g_hash_table_iter_init(&iter, turns->counts);
  for (gpointer call, count; g_hash_table_iter_next(&iter, &call, &count);)
    func(call, GPOINTER_TO_SIZE(count), data);
}

static int by_nearness(gconstpointer first, gconstpointer second, gpointer thresholds) {
  gint64 distances[2];
  for (int i = 0; i < 2; i++) {
    const LtsThresholdOrigin *origin = &((const LtsFirstFlip *)(i ? second : first))->call.origin;
    distances[i] = ABS((gint64)origin->turn - lts_call_class_get_base(origin->call, thresholds));
  }
  return LTS_COMPARE(distances[0], distances[1]);
}

LtsFlips *lts_flips_new(LtsTurns *turns, const LtsRun *run, const LtsThresholds *thresholds,
                        gboolean alone) {
  LtsFlips *flips = g_new(LtsFlips, 1);
  *flips = (LtsFlips){lts_turns_ref(turns), run->info->id,
                      g_array_new(FALSE, FALSE, sizeof(LtsFirstFlip))};
  LtsThresholds before = lts_thresholds_from_settings(run->info->settings);
  gboolean is_usual = has_usual_options(run);
  g_autofree guint8 *has_flip = g_new0(guint8, run->info->n_modules + 1);
  for (guint i = 0; i < turns->fronts->len; i++) {
    const LtsDecision *front = &g_array_index(turns->fronts, LtsDecision, i);
    if (has_flip[front->module] || !lts_inline_flips_under(&front->call, thresholds))
      continue;
    has_flip[front->module] = TRUE;
    LtsInline later = front->call;
    lts_inline_settle(&later, thresholds);
    LtsFirstFlip flip = {g_intern_string(run->link->index->modules[front->module].module->name),
                         front->call, later.threshold,
                         alone && is_usual &&
                             differs_by_flips_alone(run, front->module, thresholds)};
    flips->n_certain += flip.is_certain;
    g_array_append_val(flips->first, flip);
  }
  g_array_sort_with_data(flips->first, by_nearness, &before);
  for (LtsModuleId module = 0; module < run->info->n_modules; module++)
    flips->n_unknown +=
        !has_flip[module] && run->backends[module].leader == module &&
        lts_index_has_backend(run->link->index, module) &&
        !(is_usual && lts_standing_holds(&run->backends[module].standing, &before, thresholds));
  GHashTableIter iter;
  g_hash_table_iter_init(&iter, turns->counts);
  for (gpointer call, count; g_hash_table_iter_next(&iter, &call, &count);)
    if (lts_inline_flips_under(call, thresholds))
      *(was_advised(call) ? &flips->n_lost : &flips->n_gained) += GPOINTER_TO_SIZE(count);
  return flips;
}

void lts_flips_free(LtsFlips *flips) {
  lts_turns_unref(flips->turns);
  g_array_unref(flips->first);
  g_free(flips);
}
