#include "core/analysis/graph/playback.h"

static void add_steps(LtsPlayback *playback, const GArray *trace, LtsSymbolId root) {
  LtsGraph *graph = playback->graph;
  for (guint i = 0; i < trace->len && playback->steps->len < LTS_PLAYBACK_MOST_STEPS; i++) {
    const LtsImportStep *step = &g_array_index(trace, LtsImportStep, i);
    LtsSymbolId caller = graph->scene->index->defs[step->decision.caller].symbol;
    if (root != LTS_NONE && caller != root && lts_graph_find_node(graph, caller) == LTS_NONE)
      continue;
    LtsArc arc = {lts_graph_add_node(graph, LTS_NODE_SYMBOL, caller),
                  .hotness = step->decision.hotness};
    arc.to = lts_graph_add_node(graph, LTS_NODE_SYMBOL, step->decision.symbol);
    arc.fate = lts_import_is_taken(&step->decision) ? LTS_FATE_IMPORTED : LTS_FATE_REFUSED;
    lts_graph_get_node(graph, arc.from)->is_focus |= !step->decision.by_import;
    LtsPlaybackStep shown = {lts_graph_add_arc(graph, arc), arc.fate, *step};
    g_array_append_val(playback->steps, shown);
  }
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
