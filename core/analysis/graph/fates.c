/* What becomes of an arc under a thin link, and how to say it. */
#include "core/analysis/forecast/predict.h"
#include "core/analysis/graph/graph-private.h"
#include "core/base/format.h"
#include "core/base/i18n.h"

#include <math.h>

const char *lts_fate_get_label(LtsFate fate) {
  static const char *const labels[] = {
      [LTS_FATE_INLINED] = N_("Inlined"),        [LTS_FATE_IMPORTED] = N_("Imported only"),
      [LTS_FATE_REFUSED] = N_("Import refused"), [LTS_FATE_KEPT] = N_("Local call"),
      [LTS_FATE_EXTERNAL] = N_("External"),      [LTS_FATE_REFERENCE] = N_("Reference"),
      [LTS_FATE_FOLDED] = N_("Not shown"),
  };
  return _(labels[fate]);
}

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

static void add_line(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_line(GString *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append_c(text, '\n');
  g_string_append_vprintf(text, format, arguments);
  va_end(arguments);
}

static void describe_call(GString *text, const LtsGraph *graph, const LtsArc *arc,
                          const LtsThinLink *link) {
  static const char *const heat[] = {[LTS_HOTNESS_COLD] = N_("The call is cold"),
                                     [LTS_HOTNESS_NONE] = N_("The call is neither hot nor cold"),
                                     [LTS_HOTNESS_HOT] = N_("The call is hot"),
                                     [LTS_HOTNESS_CRITICAL] = N_("The call is critically hot")};
  const LtsNode *to = lts_graph_get_node(graph, arc->to);
  const LtsImport *import =
      lts_thin_link_find_import(link, lts_graph_get_node(graph, arc->from)->module, to->symbol);
  if (import && (import->reason == LTS_IMPORT_FITS || import->reason == LTS_IMPORT_TOO_LARGE))
    add_line(text, _("Import: size %u, threshold %u"),
             link->index->defs[link->index->defs[import->copy].base].instructions,
             import->threshold);
  if (arc->count && arc->closest.has_cost)
    add_line(text,
             arc->closest.verdict == LTS_INLINE_TOO_COSTLY
                 ? _("Inlining: cost %d or more, threshold %d")
                 : _("Inlining: cost %d, threshold %d"),
             arc->closest.cost, arc->closest.threshold);
  if (heat[arc->hotness])
    add_line(text, "%s", _(heat[arc->hotness]));
}

char *lts_graph_describe_arc(const LtsGraph *graph, const LtsArc *arc, const LtsThinLink *link) {
  const LtsNode *from = lts_graph_get_node(graph, arc->from);
  const LtsNode *to = lts_graph_get_node(graph, arc->to);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s → %s", from->label, to->label);
  LtsFate fate = lts_graph_judge(graph, arc, link);
  if (fate != LTS_FATE_FOLDED && from->kind == LTS_NODE_MODULE) {
    guint count = lts_thin_link_count_imports_from(link, from->module, to->module);
    add_line(text, lts_plural("Imports %u function", "Imports %u functions", count), count);
    return g_string_free(text, FALSE);
  }
  add_line(text, "%s", lts_fate_get_label(arc->fate));
  if (fate != arc->fate)
    add_line(text,
             fate == LTS_FATE_REFUSED || arc->fate == LTS_FATE_REFUSED
                 ? _("With the knobs as they are: %s")
                 : _("Predicted with the knobs as they are: %s"),
             lts_fate_get_label(fate));
  if (fate < LTS_FATE_REFERENCE)
    describe_call(text, graph, arc, link);
  return g_string_free(text, FALSE);
}

char *lts_graph_describe_node(const LtsGraph *graph, const LtsNode *node) {
  const LtsScene *scene = graph->scene;
  if (node->kind == LTS_NODE_FOLD)
    return g_strdup_printf(lts_graph_has_room(graph)
                               ? _("%s: click to show some of them")
                               : _("%s: the graph is full, but the Decisions view lists them all"),
                           node->label);
  g_autoptr(GString) text = g_string_new(NULL);
  if (node->kind == LTS_NODE_SYMBOL)
    g_string_printf(text, "%s\n", lts_names_get_full(scene->names, node->symbol));
  g_string_append(text, node->module == LTS_NONE ? _("Defined outside the bitcode")
                                                 : lts_scene_get_module_name(scene, node->module));
  if (node->is_stale)
    add_line(text, "%s", _("Stale: changed since the profile was taken"));
  return g_utf8_make_valid(text->str, -1);
}
