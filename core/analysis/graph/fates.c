/* What becomes of an arc under a thin link. */
#include "core/analysis/forecast/predict.h"
#include "core/analysis/graph/graph-private.h"

#include <math.h>

LtsFate lts_thin_link_judge_call(const LtsThinLink *link, const LtsRun *run, LtsModuleId module,
                                 LtsSymbolId callee) {
  const LtsIndex *index = link->index;
  if (!lts_symbol_is_bitcode(index, callee))
    return LTS_FATE_EXTERNAL;
  for (LtsDefId copy = index->symbols[callee].first_copy; copy != LTS_NONE;
       copy = index->defs[copy].next_copy)
    if (run->backends[index->defs[copy].module].leader == run->backends[module].leader)
      return LTS_FATE_KEPT;
  const LtsImport *import = lts_thin_link_find_import(link, module, callee);
  return import && lts_import_is_taken(import) ? LTS_FATE_IMPORTED : LTS_FATE_REFUSED;
}

LtsFate lts_graph_judge(const LtsGraph *graph, const LtsArc *arc, const LtsThinLink *link) {
  const LtsRun *run = graph->scene->run;
  const LtsNode *from = lts_graph_get_node(graph, arc->from);
  const LtsNode *to = lts_graph_get_node(graph, arc->to);
  if (link == run->link || arc->fate >= LTS_FATE_EXTERNAL)
    return arc->fate;
  if (from->kind == LTS_NODE_MODULE)
    return lts_thin_link_count_imports_from(link, from->module, to->module) ? LTS_FATE_IMPORTED
                                                                            : LTS_FATE_REFUSED;
  LtsFate fate = lts_thin_link_judge_call(link, run, from->module, to->symbol);
  if (fate == LTS_FATE_REFUSED)
    return fate;
  gboolean flips = arc->count && lts_inline_predict(&arc->closest, run->info->settings,
                                                    link->settings) == LTS_PREDICT_FLIPS;
  return (arc->fate == LTS_FATE_INLINED) != flips ? LTS_FATE_INLINED : fate;
}

GArray *lts_graph_list_importers(const LtsGraph *graph) {
  GArray *modules = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  for (guint i = 0; i < graph->arcs->len; i++)
    g_array_append_val(modules,
                       lts_graph_get_node(graph, lts_graph_get_arc(graph, i)->from)->module);
  return modules;
}

double lts_graph_weigh_arc(const LtsGraph *graph, const LtsArc *arc) {
  static const double weights[] = {[LTS_HOTNESS_UNKNOWN] = 1.5,
                                   [LTS_HOTNESS_COLD] = 0.7,
                                   [LTS_HOTNESS_NONE] = 1.5,
                                   [LTS_HOTNESS_HOT] = 3.2,
                                   [LTS_HOTNESS_CRITICAL] = 4.4};
  if (arc->fate != LTS_FATE_FOLDED && lts_graph_get_node(graph, arc->from)->kind == LTS_NODE_MODULE)
    return 1 + 0.45 * log2(1 + arc->count);
  return weights[arc->hotness];
}
