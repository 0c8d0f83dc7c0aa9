#include "core/analysis/graph/playback.h"

#include "core/analysis/graph/graph-private.h"
#include "core/analysis/sentences.h"
#include "core/base/i18n.h"
#include "core/thinlink/import/trace.h"

static void describe_decision(char **text, const LtsImport *decision, const char *callee,
                              guint size) {
  if (decision->reason == LTS_IMPORT_FITS)
    lts_text_continue(text,
                      _("%s has size %u, which fits. It is imported, and joins the worklist."),
                      callee, size);
  else if (decision->reason == LTS_IMPORT_TOO_LARGE)
    lts_text_continue(text, _("%s has size %u, which is too large. It is refused."), callee, size);
  else
    lts_text_continue(text,
                      lts_import_is_taken(decision) ? _("%s is imported whatever its size (%s).")
                                                    : _("%s is refused whatever its size (%s)."),
                      callee, _(lts_import_reason_get_name(decision->reason)));
}

static char *describe(const LtsScene *scene, const LtsImportStep *step) {
  const LtsImport *decision = &step->decision;
  const LtsIndex *index = scene->index;
  const char *caller = lts_names_get_short(scene->names, index->defs[decision->caller].symbol);
  const char *callee = lts_names_get_short(scene->names, decision->symbol);
  char *text = NULL;
  lts_text_continue(&text,
                    !decision->by_import
                        ? _("%s is the module’s own, so its calls get the whole limit, %u.")
                        : _("%s was imported, and the limit for its calls has decayed to %u."),
                    caller, decision->budget);
  if (decision->threshold != decision->budget)
    lts_text_continue(&text,
                      decision->hotness == LTS_HOTNESS_COLD
                          ? _("This call is cold, which makes that %u.")
                          : _("This call is hot, which makes that %u."),
                      decision->threshold);
  if (step->action == LTS_TRACE_SKIPPED)
    lts_text_continue(
        &text, _("%s has been looked at under a threshold at least as high, so nothing changes."),
        callee);
  else if (step->action == LTS_TRACE_REVISITED)
    lts_text_continue(&text,
                      _("%s is imported already, but this threshold is higher, so its calls "
                        "are looked at again."),
                      callee);
  else
    describe_decision(&text, decision, callee,
                      index->defs[lts_scene_get_body(scene, decision->symbol)].instructions);
  lts_text_continue(&text, _("Waiting on the worklist: %u."), step->n_waiting);
  return text;
}

static void add_step(LtsPlayback *playback, const LtsImportStep *step) {
  LtsGraph *graph = playback->graph;
  const LtsImport *decision = &step->decision;
  guint32 from = lts_graph_add_symbol(graph, graph->scene->index->defs[decision->caller].symbol);
  guint32 to = lts_graph_add_symbol(graph, decision->symbol);
  lts_graph_get_node(graph, from)->is_focus |= !decision->by_import;
  LtsFate fate = lts_import_is_taken(decision) ? LTS_FATE_IMPORTED : LTS_FATE_REFUSED;
  if (lts_graph_find_arc(graph, from, to) == LTS_NONE)
    lts_graph_add_arc(graph, from, to, fate)->hotness = decision->hotness;
  LtsPlaybackStep shown = {lts_graph_find_arc(graph, from, to), fate, describe(graph->scene, step)};
  g_array_append_val(playback->steps, shown);
}

static void add_steps(LtsPlayback *playback, const GArray *trace, LtsSymbolId root) {
  const LtsScene *scene = playback->graph->scene;
  for (guint i = 0; i < trace->len && playback->steps->len < LTS_PLAYBACK_MOST_STEPS; i++) {
    const LtsImportStep *step = &g_array_index(trace, LtsImportStep, i);
    LtsSymbolId caller = scene->index->defs[step->decision.caller].symbol;
    if (root == LTS_NONE || caller == root ||
        lts_graph_find_node(playback->graph, caller) != LTS_NONE)
      add_step(playback, step);
  }
}

static void clear_step(gpointer step) {
  g_free(((LtsPlaybackStep *)step)->sentence);
}

LtsPlayback *lts_playback_new(LtsScene *scene, const LtsThinLink *link, LtsModuleId module,
                              LtsSymbolId root) {
  g_autoptr(GArray) all = lts_thin_link_trace_imports(link, module);
  g_autoptr(GArray) trace = g_array_new(FALSE, FALSE, sizeof(LtsImportStep));
  for (guint i = 0; i < all->len; i++) {
    const LtsImport *decision = &g_array_index(all, LtsImportStep, i).decision;
    if (!decision->by_reference && lts_scene_get_body(scene, decision->symbol) != LTS_NONE)
      g_array_append_val(trace, g_array_index(all, LtsImportStep, i));
  }
  LtsPlayback *playback = g_new(LtsPlayback, 1);
  *playback = (LtsPlayback){lts_graph_new(scene),
                            g_array_new(FALSE, FALSE, sizeof(LtsPlaybackStep)), trace->len};
  g_array_set_clear_func(playback->steps, clear_step);
  if (trace->len > LTS_PLAYBACK_MOST_STEPS)
    add_steps(playback, trace, root);
  if (playback->steps->len == 0)
    add_steps(playback, trace, LTS_NONE);
  if (playback->steps->len == 0)
    g_clear_pointer(&playback->graph, lts_graph_free);
  return playback;
}

void lts_playback_free(LtsPlayback *playback) {
  g_clear_pointer(&playback->graph, lts_graph_free);
  g_array_unref(playback->steps);
  g_free(playback);
}
