#include "core/analysis/playback/playback.h"

#include "core/base/order.h"

const char *const lts_playback_stage_names[] = {"liveness", "imports", "scope", "inliner"};

static LtsStepEffect judge_scope(LtsScope scope) {
  switch (scope) {
  case LTS_SCOPE_DEAD:
    return LTS_EFFECT_DENIED;
  case LTS_SCOPE_PROMOTED:
    return LTS_EFFECT_PROMOTED;
  case LTS_SCOPE_INTERNALIZED:
  case LTS_SCOPE_MERGED:
    return LTS_EFFECT_INTERNALIZED;
  default:
    return LTS_EFFECT_NONE;
  }
}

static LtsStepEffect judge(const LtsPlaybackStep *step) {
  switch (step->action) {
  case LTS_TRACE_ROOT:
  case LTS_TRACE_REACHED:
  case LTS_TRACE_REVISITED:
  case LTS_TRACE_EXPORTED:
  case LTS_TRACE_NEEDED:
    return LTS_EFFECT_GRANTED;
  case LTS_TRACE_DEAD:
  case LTS_TRACE_OUTVOTED:
    return LTS_EFFECT_DENIED;
  case LTS_TRACE_DECIDED:
    return lts_import_is_taken(&step->import->decision) ? LTS_EFFECT_GRANTED
           : step->import->decision.copy == LTS_NONE    ? LTS_EFFECT_NONE
                                                        : LTS_EFFECT_DENIED;
  case LTS_TRACE_SCOPED:
  case LTS_TRACE_MERGED:
    return judge_scope(step->traced->reason);
  case LTS_TRACE_WEIGHED:
    return lts_inline_is_done(step->call)                    ? LTS_EFFECT_GRANTED
           : step->call->verdict == LTS_INLINE_NO_DEFINITION ? LTS_EFFECT_NONE
                                                             : LTS_EFFECT_DENIED;
  default:
    return LTS_EFFECT_NONE;
  }
}

LtsPlaybackStep lts_playback_get_step(const LtsPlayback *playback, guint number) {
  const LtsIndex *index = playback->scene->index;
  LtsPlaybackStep step = {LTS_TRACE_WEIGHED};
  if (playback->stage == LTS_PLAYBACK_INLINER) {
    step.call = &g_array_index(playback->trace, LtsInline, number);
    step.symbol = lts_index_find_symbol(index, step.call->callee_guid);
    step.user = lts_index_find_symbol(index, step.call->caller_guid);
  } else if (playback->stage == LTS_PLAYBACK_IMPORTS) {
    step.import = &g_array_index(playback->trace, LtsImportStep, number);
    step.action = step.import->action;
    step.symbol = step.import->decision.symbol;
    step.user = index->defs[step.import->decision.caller].symbol;
  } else {
    const LtsLinkStep *traced = step.traced = &g_array_index(playback->trace, LtsLinkStep, number);
    step.action = traced->action;
    step.symbol = playback->stage == LTS_PLAYBACK_SCOPE ? index->defs[traced->subject].symbol
                                                        : traced->subject;
    step.user = traced->by == LTS_NONE || step.action == LTS_TRACE_EXPORTED
                    ? LTS_NONE
                    : index->defs[traced->by].symbol;
  }
  step.effect = judge(&step);
  return step;
}

/* Of a step of scope. */
static LtsModuleId get_module(const LtsPlayback *playback, guint step) {
  return playback->scene->index->defs[g_array_index(playback->trace, LtsLinkStep, step).subject]
      .module;
}

static gboolean begins_visit(const LtsPlayback *playback, const LtsPlaybackStep *step,
                             guint number) {
  if (number == 0 || step->action == LTS_TRACE_VISITED || step->action == LTS_TRACE_FRUITLESS)
    return TRUE;
  if (step->call)
    return step->call[-1].caller_guid != step->call->caller_guid;
  if (step->import)
    return step->import[-1].function != step->import->function;
  const LtsLinkStep *before = step->traced - 1;
  if (playback->stage == LTS_PLAYBACK_LIVENESS)
    return step->action == LTS_TRACE_DEAD && before->action != LTS_TRACE_DEAD;
  if (before->action != step->action)
    return TRUE;
  return step->action == LTS_TRACE_SCOPED
             ? get_module(playback, number - 1) != get_module(playback, number)
             : before->by != step->traced->by;
}

static int compare_exports(gconstpointer first, gconstpointer second, gpointer playback) {
  return LTS_COMPARE(get_module(playback, *(const guint *)first),
                     get_module(playback, *(const guint *)second));
}

static void index_steps(LtsPlayback *playback) {
  gboolean is_scope = playback->stage == LTS_PLAYBACK_SCOPE;
  for (guint i = 0; i < playback->n_steps; i++) {
    LtsPlaybackStep step = lts_playback_get_step(playback, i);
    if (begins_visit(playback, &step, i))
      g_array_append_val(playback->visits, i);
    if (step.effect == LTS_EFFECT_GRANTED && step.action != LTS_TRACE_REVISITED)
      g_array_append_val(is_scope ? playback->exports : playback->gains, i);
    else if (step.effect == LTS_EFFECT_INTERNALIZED)
      g_array_append_val(playback->gains, i);
    else if (step.effect == LTS_EFFECT_PROMOTED || step.action == LTS_TRACE_VISITED)
      g_array_append_val(playback->removed, i);
  }
  g_array_sort_with_data(playback->exports, compare_exports, playback);
}

static GArray *trace_stage(LtsPlayback *playback, LtsStore *store, GError **error) {
  switch (playback->stage) {
  case LTS_PLAYBACK_LIVENESS:
    return lts_thin_link_trace_liveness(playback->link);
  case LTS_PLAYBACK_IMPORTS:
    return lts_thin_link_trace_imports(playback->link, playback->module);
  case LTS_PLAYBACK_SCOPE:
    return lts_thin_link_trace_scope(playback->link);
  default:
    playback->module = playback->scene->run->backends[playback->module].leader;
    playback->outcome =
        lts_store_load_outcome(store, playback->scene->run, playback->module, error);
    return playback->outcome ? g_array_ref(playback->outcome->inlines) : NULL;
  }
}

LtsPlayback *lts_playback_new(const LtsPlaybackSource *source, LtsModuleId module, GError **error) {
  LtsThinLink *link =
      source->stage == LTS_PLAYBACK_INLINER ? source->scene->run->link : source->link;
  g_autoptr(LtsPlayback) playback = g_new(LtsPlayback, 1);
  *playback = (LtsPlayback){lts_scene_ref(source->scene),
                            lts_thin_link_ref(link),
                            source->stage,
                            lts_playback_stage_has_modules(source->stage) ? module : LTS_NONE,
                            .visits = g_array_new(FALSE, FALSE, sizeof(guint)),
                            .gains = g_array_new(FALSE, FALSE, sizeof(guint)),
                            .removed = g_array_new(FALSE, FALSE, sizeof(guint)),
                            .exports = g_array_new(FALSE, FALSE, sizeof(guint))};
  if (!(playback->trace = trace_stage(playback, source->store, error)))
    return NULL;
  playback->n_steps = playback->trace->len;
  index_steps(playback);
  return g_steal_pointer(&playback);
}

void lts_playback_free(LtsPlayback *playback) {
  g_clear_pointer(&playback->trace, g_array_unref);
  g_clear_pointer(&playback->outcome, lts_outcome_free);
  g_array_unref(playback->visits);
  g_array_unref(playback->gains);
  g_array_unref(playback->removed);
  g_array_unref(playback->exports);
  lts_thin_link_unref(playback->link);
  lts_scene_unref(playback->scene);
  g_free(playback);
}

/* Of an array of steps in their order or, with `scope`, by module and then in their order: those
 * that come before `end`, which is taken to be of `module`. */
static guint count_before(const GArray *steps, guint end, const LtsPlayback *scope,
                          LtsModuleId module) {
  guint low = 0;
  for (guint high = steps->len; low < high;) {
    guint middle = low + (high - low) / 2;
    guint step = g_array_index(steps, guint, middle);
    LtsModuleId other = scope ? get_module(scope, step) : module;
    if (other == module ? step < end : other < module)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static guint count_up_to(const GArray *steps, guint step) {
  return count_before(steps, step + 1, NULL, 0);
}

LtsVisit lts_playback_get_visit(const LtsPlayback *playback, guint step) {
  const guint *firsts = (const guint *)playback->visits->data;
  guint next = count_up_to(playback->visits, step);
  return (LtsVisit){next - 1, firsts[next - 1],
                    next < playback->visits->len ? firsts[next] : playback->n_steps};
}

guint lts_playback_count_gains(const LtsPlayback *playback, guint step) {
  return count_up_to(playback->gains, step);
}

guint lts_playback_count_promotions(const LtsPlayback *playback, guint step) {
  return playback->stage == LTS_PLAYBACK_SCOPE ? count_up_to(playback->removed, step) : 0;
}

/* What is under an entry of the stack was on top just before that entry was put there. */
static guint list_stack(const LtsImportStep *trace, guint step, guint *steps, guint most) {
  for (guint i = 0; i < MIN(trace[step].n_waiting, most); i++)
    steps[i] = trace[i ? steps[i - 1] - 1 : step].top;
  return trace[step].n_waiting;
}

static guint list_exports(const LtsPlayback *playback, guint step, guint *steps, guint most) {
  LtsModuleId module = get_module(playback, step);
  guint end = count_before(playback->exports, step + 1, playback, module);
  guint length = end - count_before(playback->exports, 0, playback, module);
  for (guint i = 0; i < MIN(length, most); i++)
    steps[i] = g_array_index(playback->exports, guint, end - 1 - i);
  return length;
}

guint lts_playback_list_waiting(const LtsPlayback *playback, guint step, guint *steps, guint most) {
  if (playback->stage == LTS_PLAYBACK_IMPORTS)
    return list_stack((const LtsImportStep *)playback->trace->data, step, steps, most);
  if (playback->stage == LTS_PLAYBACK_SCOPE)
    return list_exports(playback, step, steps, most);
  gboolean is_liveness = playback->stage == LTS_PLAYBACK_LIVENESS;
  const GArray *queue = is_liveness ? playback->gains : playback->visits;
  guint first = count_up_to(is_liveness ? playback->removed : queue, step);
  guint length = (is_liveness ? count_up_to(queue, step) : queue->len) - first;
  for (guint i = 0; i < MIN(length, most); i++)
    steps[i] = g_array_index(queue, guint, first + i);
  return length;
}
