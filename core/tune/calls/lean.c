/* A step for size. A flip inlines or keeps one call, or all calls of one callee. It changes only
 * the functions that have those calls, and the callee, so one build can try every flip of a set in
 * which no two touch the same function, and tell from the functions' sizes what each has gained.
 * Such probes go on until their winners are worth a build of their own. */
#include "core/tune/calls/search.h"

#include "core/base/order.h"

/* Rough sizes, for the order in which flips are tried and for leaving out the hopeless. */
#define BYTES_PER_COST 0.7
#define BYTES_OF_A_FUNCTION 50
#define WORST_HOPE (-200) /* In the first pass; each further one is more patient. */
/* A function that makes or takes this share of all calls is left as it is where speed matters. */
#define BUSY 0.0002
#define MOST_PROBES 5
/* Shares of the program's bytes: winners that end a step, and a pass that is worth another. */
#define ENOUGH_FOR_A_STEP 0.002
#define ENOUGH_FOR_A_PASS 0.002

typedef struct {
  GPtrArray *calls;  /* LtsInline, all inlined or all refused. */
  gboolean is_whole; /* They are all of the callee's, which may so come or go. */
  double hope;       /* Bytes saved. */
  LtsSymbolId callee;
  GArray *touched; /* LtsSymbolId */
} Flip;

typedef struct {
  const LtsIndex *index;
  gint64 *sizes;     /* These five are by symbol. */
  GPtrArray **calls; /* Twice: the refused calls of it, and the inlined ones. */
  GArray **hosts;    /* The functions that change with it: it is inlined or folded into them. */
  GArray **twins;    /* Those that are folded into it. */
  gboolean *is_busy;
  GPtrArray *flips;
  double worst_hope;
} Survey;

static void free_flip(gpointer data) {
  Flip *flip = data;
  g_ptr_array_unref(flip->calls);
  g_clear_pointer(&flip->touched, g_array_unref);
  g_free(flip);
}

static void add_flip(Survey *survey, gpointer *calls, guint n_calls, gboolean is_whole,
                     double hope) {
  if (hope < survey->worst_hope / (is_whole ? 1 : 4))
    return;
  Flip flip = {g_ptr_array_new(), is_whole, hope,
               lts_index_find_symbol(survey->index, ((const LtsInline *)calls[0])->callee_guid)};
  for (guint i = 0; i < n_calls; i++)
    g_ptr_array_add(flip.calls, calls[i]);
  g_ptr_array_add(survey->flips, g_memdup2(&flip, sizeof flip));
}

static double guess_bytes(const LtsInline *call) {
  return ((double)call->cost + call->origin.last_call) * BYTES_PER_COST;
}

static void list_flips(Survey *survey, LtsSymbolId callee, gboolean are_inlined) {
  const GPtrArray *calls = survey->calls[2 * callee + are_inlined];
  double size = (double)survey->sizes[callee], sum = 0, most = 0;
  if (!calls)
    return;
  for (guint i = 0; i < calls->len; i++) {
    double bytes = guess_bytes(calls->pdata[i]);
    sum += bytes;
    most = MAX(most, bytes);
    if (calls->len > 1 && size > 0)
      add_flip(survey, &calls->pdata[i], 1, FALSE, are_inlined ? bytes : -bytes);
  }
  add_flip(survey, calls->pdata, calls->len, TRUE,
           are_inlined ? sum - (size > 0 ? 0 : most + BYTES_OF_A_FUNCTION)
                       : MAX(size, most + BYTES_OF_A_FUNCTION) - sum);
}

static void add_symbol(GArray **symbols, LtsSymbolId symbol) {
  if (!*symbols)
    *symbols = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  g_array_append_val(*symbols, symbol);
}

static void note_decision(Survey *survey, const LtsRun *run, const LtsInline *call) {
  LtsSymbolId caller = lts_index_find_symbol(survey->index, call->caller_guid);
  LtsSymbolId callee = lts_index_find_symbol(survey->index, call->callee_guid);
  if (caller == LTS_NONE || callee == LTS_NONE)
    return;
  gboolean is_inlined = lts_inline_is_done(call);
  if (is_inlined)
    add_symbol(&survey->hosts[callee], caller);
  if (!lts_call_is_by_cost(call) || !lts_call_is_listable(run, call) ||
      (!is_inlined && (call->end != LTS_END_CALL_LEFT || survey->sizes[caller] == 0)))
    return;
  GPtrArray **calls = &survey->calls[2 * callee + is_inlined];
  if (!*calls)
    *calls = g_ptr_array_new();
  g_ptr_array_add(*calls, (gpointer)call);
}

static void mark_busy(Survey *survey, const LtsCallCounts *counts) {
  double total = 0;
  for (guint i = 0; i < counts->calls->len; i++)
    total += (double)g_array_index(counts->calls, LtsCountedCall, i).count;
  for (guint i = 0; i < counts->calls->len; i++) {
    const LtsCountedCall *call = &g_array_index(counts->calls, LtsCountedCall, i);
    if ((double)call->count > total * BUSY)
      survey->is_busy[call->caller] = survey->is_busy[call->callee] = TRUE;
  }
}

static char *dup_rule(const LtsInline *call) {
  return lts_inline_is_done(call) ? lts_call_dup_rule(call, LTS_KEEP_CALL, "*")
                                  : lts_call_dup_rule(call, LTS_INLINE_CALL, "");
}

/* Takes the functions that the flip can change, unless another has one of them. */
static gboolean claim(const Survey *survey, Flip *flip, gboolean *is_claimed) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  for (guint i = 0; i < flip->calls->len; i++) {
    const LtsInline *call = flip->calls->pdata[i];
    LtsSymbolId caller = lts_index_find_symbol(survey->index, call->caller_guid);
    g_array_append_val(queue, caller);
  }
  flip->touched = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  for (guint i = 0; i < queue->len; i++) {
    LtsSymbolId symbol = g_array_index(queue, LtsSymbolId, i);
    if (is_claimed[symbol] || survey->is_busy[symbol])
      return FALSE;
    if (!g_hash_table_add(seen, GUINT_TO_POINTER(symbol)))
      continue;
    g_array_append_val(flip->touched, symbol);
    if (survey->hosts[symbol])
      g_array_append_vals(queue, survey->hosts[symbol]->data, survey->hosts[symbol]->len);
  }
  LtsSymbolId callee = flip->callee;
  if (flip->is_whole && !g_hash_table_contains(seen, GUINT_TO_POINTER(callee))) {
    if (is_claimed[callee])
      return FALSE;
    g_array_append_val(flip->touched, callee);
    /* If it goes, a twin takes its place. */
    const GArray *twins = survey->twins[callee];
    for (guint i = 0; twins && i < twins->len; i++)
      if (g_hash_table_add(seen, GUINT_TO_POINTER(g_array_index(twins, LtsSymbolId, i))))
        g_array_append_vals(flip->touched, &g_array_index(twins, LtsSymbolId, i), 1);
  }
  for (guint i = 0; i < flip->touched->len; i++)
    is_claimed[g_array_index(flip->touched, LtsSymbolId, i)] = TRUE;
  return TRUE;
}

static int most_hopeful_first(gconstpointer first, gconstpointer second) {
  return LTS_COMPARE((*(Flip *const *)second)->hope, (*(Flip *const *)first)->hope);
}

/* Flips that are new, and of which no two touch the same function. What a winner has changed waits
 * for the next step. */
static GPtrArray *choose_flips(LtsCallSearch *search, const GPtrArray *winners) {
  const LtsStand *stand = search->stand;
  const LtsIndex *index = stand->run->link->index;
  gsize n_symbols = index->n_symbols;
  g_autofree GPtrArray **calls = g_new0(GPtrArray *, 2 * n_symbols + 1);
  g_autofree GArray **hosts = g_new0(GArray *, n_symbols + 1);
  g_autofree GArray **twins = g_new0(GArray *, n_symbols + 1);
  g_autofree gboolean *is_busy = g_new0(gboolean, n_symbols + 1);
  g_autofree gboolean *is_claimed = g_new0(gboolean, n_symbols + 1);
  g_autoptr(GPtrArray) flips = g_ptr_array_new();
  Survey survey = {index, stand->sizes, calls, hosts,
                   twins, is_busy,      flips, WORST_HOPE * (search->n_passes + 1.0)};
  g_autofree gboolean *has_won = g_new0(gboolean, n_symbols + 1);
  for (guint i = 0; i < winners->len; i++)
    has_won[((const Flip *)winners->pdata[i])->callee] = TRUE;
  const GArray *decisions = stand->list->decisions->items;
  for (guint i = 0; i < decisions->len; i++)
    note_decision(&survey, stand->run, &g_array_index(decisions, LtsDecision, i).call);
  for (guint i = 0; i < stand->twins->len; i++) {
    LtsTwins pair = g_array_index(stand->twins, LtsTwins, i);
    add_symbol(&hosts[pair.folded], pair.kept);
    add_symbol(&hosts[pair.kept], pair.folded);
    add_symbol(&twins[pair.kept], pair.folded);
  }
  if (stand->counts)
    mark_busy(&survey, stand->counts);
  for (gsize i = 0; i < 2 * n_symbols; i++) {
    list_flips(&survey, (LtsSymbolId)(i / 2), i % 2 != 0);
    g_clear_pointer(&calls[i], g_ptr_array_unref);
  }
  g_ptr_array_sort(flips, most_hopeful_first);
  GPtrArray *chosen = g_ptr_array_new_with_free_func(free_flip);
  for (guint i = 0; i < flips->len; i++) {
    Flip *flip = flips->pdata[i];
    const LtsInline *first = flip->calls->pdata[0];
    g_autofree char *rule = dup_rule(first);
    g_autofree char *name = g_strdup_printf("%u %d %s", flip->calls->len, flip->is_whole, rule);
    if (!g_hash_table_contains(search->probed, name) && !has_won[flip->callee] &&
        !has_won[lts_index_find_symbol(index, first->caller_guid)] &&
        claim(&survey, flip, is_claimed)) {
      g_hash_table_add(search->probed, g_steal_pointer(&name));
      g_ptr_array_add(chosen, flip);
    } else {
      free_flip(flip);
    }
  }
  for (gsize i = 0; i < n_symbols; i++) {
    g_clear_pointer(&hosts[i], g_array_unref);
    g_clear_pointer(&twins[i], g_array_unref);
  }
  return chosen;
}

static LtsSettings *apply_flips(const LtsStand *stand, const GPtrArray *flips) {
  LtsSettings *settings = lts_stand_dup_settings(stand);
  for (guint i = 0; i < flips->len; i++) {
    const GPtrArray *calls = ((const Flip *)flips->pdata[i])->calls;
    for (guint j = 0; j < calls->len; j++) {
      g_autofree char *rule = dup_rule(calls->pdata[j]);
      lts_settings_assign(settings, rule, NULL);
    }
  }
  return settings;
}

/* Builds all the flips, and leaves those that have gained, with that as their `hope`. */
static gboolean probe(LtsCallSearch *search, GPtrArray *flips, const gint64 *before,
                      GError **error) {
  LtsTrials *trials = search->tuner->trials;
  g_autoptr(LtsSettings) settings = apply_flips(search->stand, flips);
  LtsBuild build = search->tuner->request->build;
  build.settings = settings;
  build.label = "probe";
  g_autoptr(LtsRunInfo) info = NULL;
  g_autofree char *failure = NULL;
  if (!lts_trials_build(trials, &build, &info, &failure, error))
    return FALSE;
  g_autoptr(LtsRun) run = info ? lts_store_load_run(trials->store, info->id, error) : NULL;
  g_autofree gint64 *after =
      run ? lts_run_load_symbol_sizes(trials->store, run, NULL, error) : NULL;
  if (info && !after)
    return FALSE;
  for (guint i = flips->len; i-- > 0;) {
    Flip *flip = flips->pdata[i];
    flip->hope = 0;
    for (guint j = 0; after && j < flip->touched->len; j++) {
      LtsSymbolId symbol = g_array_index(flip->touched, LtsSymbolId, j);
      flip->hope += (double)(before[symbol] - after[symbol]);
    }
    if (flip->hope <= 0)
      g_ptr_array_remove_index(flips, i);
  }
  return TRUE;
}

static void note_prices(LtsCallSearch *search, const Flip *flip) {
  LtsCallPrice price = {LTS_UNMEASURED, LTS_UNMEASURED, -llround(flip->hope / flip->calls->len)};
  for (guint i = 0; i < flip->calls->len; i++)
    g_hash_table_insert(search->prices, dup_rule(flip->calls->pdata[i]),
                        g_memdup2(&price, sizeof price));
}

/* What has changed around a flip since it was tried can make it pay now. */
static gboolean begin_pass(LtsCallSearch *search) {
  if (search->pass_gain < ENOUGH_FOR_A_PASS)
    return FALSE;
  search->pass_gain = 0;
  search->n_passes++;
  g_hash_table_remove_all(search->probed);
  return TRUE;
}

static LtsCallStep find_winners(LtsCallSearch *search, GPtrArray *winners, GError **error) {
  double enough = (double)search->stand->point->bytes * ENOUGH_FOR_A_STEP, gain = 0;
  for (guint n = 0; n < MOST_PROBES && gain < enough && lts_tuner_has_time(search->tuner); n++) {
    GPtrArray *flips = choose_flips(search, winners);
    gboolean is_empty = flips->len == 0;
    gboolean is_probed = !is_empty && probe(search, flips, search->stand->sizes, error);
    for (guint i = 0; i < flips->len; i++)
      gain += ((const Flip *)flips->pdata[i])->hope;
    g_ptr_array_extend_and_steal(winners, flips);
    if (is_empty)
      return winners->len > 0 || begin_pass(search) ? LTS_CALL_STEP_TRIED : LTS_CALL_STEP_NONE_LEFT;
    if (!is_probed)
      return LTS_CALL_STEP_ERROR;
  }
  return LTS_CALL_STEP_TRIED;
}

LtsCallStep lts_call_search_step_lean(LtsCallSearch *search, GError **error) {
  LtsStand *last = search->stand;
  g_autoptr(GPtrArray) flips = g_ptr_array_new_with_free_func(free_flip);
  LtsCallStep step = find_winners(search, flips, error);
  if (step != LTS_CALL_STEP_TRIED || flips->len == 0)
    return step;
  g_autoptr(LtsSettings) settings = apply_flips(last, flips);
  g_autoptr(LtsStand) next = NULL;
  if (!lts_stand_try(search, settings, &next, error))
    return LTS_CALL_STEP_ERROR;
  double shrinkage = next ? 1 - (double)next->point->bytes / (double)last->point->bytes : 0;
  if (shrinkage <= 0 || next->instructions > last->instructions * (1 + shrinkage / 4))
    return LTS_CALL_STEP_TRIED;
  for (guint i = 0; i < flips->len; i++)
    note_prices(search, flips->pdata[i]);
  search->pass_gain += shrinkage;
  search->stand = next;
  next = last;
  return LTS_CALL_STEP_TRIED;
}
