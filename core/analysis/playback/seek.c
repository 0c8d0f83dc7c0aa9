/* Finds the module and the step at which something happens. */
#include "core/analysis/playback/playback.h"

#include "core/store/outcomes.h"

/* How much a step says of its symbol: the first that says most is the symbol's step. */
static int rank_subject(const LtsPlayback *playback, const LtsPlaybackStep *step) {
  const LtsIndex *index = playback->scene->index;
  if (playback->stage != LTS_PLAYBACK_SCOPE)
    return 2 + (step->effect != LTS_EFFECT_NONE) + (step->effect == LTS_EFFECT_GRANTED);
  if (step->action == LTS_TRACE_MERGED)
    return 4;
  return 2 + (step->action == LTS_TRACE_SCOPED &&
              step->traced->subject == lts_symbol_get_home(index, step->symbol));
}

guint lts_playback_find(const LtsPlayback *playback, LtsSymbolId symbol, LtsSymbolId caller) {
  guint found = LTS_NONE;
  int best = 0;
  for (guint i = 0; symbol != LTS_NONE && i < playback->n_steps; i++) {
    LtsPlaybackStep step = lts_playback_get_step(playback, i);
    int rank = step.user == symbol;
    if (step.symbol == symbol)
      rank = rank_subject(playback, &step) + (caller != LTS_NONE && step.user == caller ? 8 : 0);
    if (rank > best) {
      best = rank;
      found = i;
    }
  }
  return found;
}

/* In the full and partitioned modes, a backend's decisions are all its leader's. */
static gboolean may_have_steps(const LtsPlaybackSource *source, LtsModuleId module) {
  return source->stage == LTS_PLAYBACK_INLINER
             ? source->scene->run->backends[module].leader == module
             : source->link->imports[module].n_entries > 0;
}

LtsPlayback *lts_playback_new_from(const LtsPlaybackSource *source, LtsModuleId module,
                                   int direction, GError **error) {
  if (!lts_playback_stage_has_modules(source->stage))
    return lts_playback_new(source, LTS_NONE, error);
  guint n_modules = source->scene->index->n_modules;
  for (LtsModuleId next = module; next < n_modules; next += (guint)direction) {
    if (!may_have_steps(source, next))
      continue;
    LtsPlayback *playback = lts_playback_new(source, next, error);
    if (!playback || playback->n_steps > 0)
      return playback;
    lts_playback_free(playback);
  }
  return NULL;
}

/* The first module that imports the symbol, or else the first that considers it. */
static LtsModuleId find_importer(const LtsThinLink *link, LtsSymbolId symbol) {
  LtsModuleId found = LTS_NONE;
  for (LtsModuleId module = 0; module < link->index->n_modules; module++) {
    const LtsImport *import = lts_thin_link_find_import(link, module, symbol);
    if (import && lts_import_is_taken(import))
      return module;
    if (import)
      found = MIN(found, module);
  }
  return found;
}

/* The same for the inliner, where a backend that lacks the body comes last. */
static gboolean find_inliner(const LtsPlaybackSource *source, LtsSymbolId symbol,
                             LtsModuleId *found, GError **error) {
  const LtsSymbol *callees[] = {&source->scene->index->symbols[symbol], NULL};
  g_autoptr(LtsDecisions) decisions = lts_store_load_decisions(
      source->store, source->scene->run, (LtsDecisionFilter){callees, LTS_NONE}, error);
  int best = -1;
  for (guint i = 0; decisions && i < decisions->items->len; i++) {
    const LtsDecision *decision = &g_array_index(decisions->items, LtsDecision, i);
    int rank =
        lts_inline_is_done(&decision->call) + (decision->call.verdict != LTS_INLINE_NO_DEFINITION);
    if (rank > best) {
      best = rank;
      *found = decision->module;
    }
  }
  return decisions != NULL;
}

LtsPlayback *lts_playback_new_about(const LtsPlaybackSource *source, LtsSymbolId symbol,
                                    LtsSymbolId caller, LtsModuleId module, GError **error) {
  if (!lts_playback_stage_has_modules(source->stage))
    return lts_playback_new(source, LTS_NONE, error);
  if (module == LTS_NONE && caller != LTS_NONE)
    module = lts_scene_get_module(source->scene, caller);
  if (module != LTS_NONE) {
    LtsPlayback *playback = lts_playback_new(source, module, error);
    if (!playback || symbol == LTS_NONE || lts_playback_find(playback, symbol, caller) != LTS_NONE)
      return playback;
    lts_playback_free(playback);
  }
  LtsModuleId found = LTS_NONE;
  if (symbol != LTS_NONE && source->stage == LTS_PLAYBACK_IMPORTS)
    found = find_importer(source->link, symbol);
  else if (symbol != LTS_NONE && !find_inliner(source, symbol, &found, error))
    return NULL;
  if (symbol != LTS_NONE && found == LTS_NONE)
    found = lts_scene_get_module(source->scene, symbol);
  return found == LTS_NONE ? lts_playback_new_first(source, 1, error)
                           : lts_playback_new(source, found, error);
}

LtsPlayback *lts_playback_new_first(const LtsPlaybackSource *source, int direction,
                                    GError **error) {
  LtsModuleId first = direction > 0 ? 0 : source->scene->index->n_modules - 1;
  GError *failure = NULL;
  LtsPlayback *playback = lts_playback_new_from(source, first, direction, &failure);
  if (failure)
    g_propagate_error(error, failure);
  return playback || failure ? playback : lts_playback_new(source, first, error);
}
