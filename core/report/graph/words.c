#include "core/report/graph/words.h"

#include "core/formats/name-forms.h"
#include "core/report/document.h"

#include <string.h>

#define MOST_LETTERS 34

/* It takes `text`. */
static const char *keep(const LtsGraph *graph, char *text) {
  g_autofree char *taken = text;
  g_autofree char *valid = g_utf8_make_valid(taken, -1);
  g_autofree char *label = lts_name_shorten(valid, MOST_LETTERS);
  return g_string_chunk_insert(graph->texts, label);
}

static void label_node(const LtsGraph *graph, LtsNode *node) {
  const LtsScene *scene = graph->scene;
  LtsFigure count = lts_format_count(node->count);
  if (node->kind == LTS_NODE_FOLD)
    node->label = keep(
        graph, g_strdup_printf(lts_plural("%s more", "%s more", (gulong)node->count), count.text));
  else if (node->kind == LTS_NODE_MODULE)
    node->label = keep(graph, g_strdup(lts_scene_get_module_label(scene, node->module)));
  else
    node->label = keep(graph, g_strdup(lts_names_get_short(scene->names, node->symbol)));
  if (node->module == LTS_NONE || node->is_dead)
    node->detail = node->is_dead ? _("dead") : "";
  else if (node->def != LTS_NONE && scene->index->defs[node->def].kind == LTS_KIND_VARIABLE)
    node->detail = _("variable");
  else /* Translators: short, for a node of the graph. */
    node->detail = keep(graph, g_strdup_printf(_("%s instr."), count.text));
}

void lts_graph_label(LtsGraph *graph) {
  if (graph->nodes->len == 0 || lts_graph_get_node(graph, 0)->label)
    return;
  for (guint i = 0; i < graph->nodes->len; i++)
    label_node(graph, lts_graph_get_node(graph, i));
  for (guint i = 0; i < graph->clusters->len; i++) {
    LtsCluster *cluster = &g_array_index(graph->clusters, LtsCluster, i);
    guint number = 0;
    for (LtsModuleId module = 0; cluster->is_partition && module <= cluster->module; module++)
      number += graph->scene->run->backends[module].leader == module;
    cluster->label =
        keep(graph, number ? g_strdup_printf(_("Partition %u"), number)
                           : g_strdup(lts_scene_get_module_label(graph->scene, cluster->module)));
  }
}

const char *lts_fate_get_label(LtsFate fate) {
  static const char *const labels[] = {
      [LTS_FATE_INLINED] = N_("Inlined"),
      [LTS_FATE_IMPORTED] = N_("Imported only"),
      [LTS_FATE_REFUSED] = N_("Import refused"),
      [LTS_FATE_KEPT] = N_("Local call"),
      [LTS_FATE_EXTERNAL] = N_("External"),
      [LTS_FATE_REFERENCE] = N_("Reference"),
      [LTS_FATE_VIRTUAL] = N_("May reach (virtual)"),
      [LTS_FATE_FOLDED] = N_("Not shown"),
  };
  return _(labels[fate]);
}

static GString *new_line(GString *text) {
  return g_string_append_c(text, '\n');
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
    g_string_append_printf(new_line(text), _("Import: size %u, threshold %u"),
                           link->index->defs[link->index->defs[import->copy].base].instructions,
                           import->threshold);
  if (arc->count && arc->closest.has_cost)
    g_string_append_printf(new_line(text),
                           arc->closest.is_partial ? _("Inlining: cost %d or more, threshold %d")
                                                   : _("Inlining: cost %d, threshold %d"),
                           arc->closest.cost, arc->closest.threshold);
  if (arc->is_devirtualized)
    g_string_append(new_line(text), _("A virtual call, made direct"));
  gint64 calls = (gint64)lts_graph_count_calls(graph, arc);
  if (calls)
    g_string_append_printf(new_line(text),
                           graph->scene->counts->is_sampled ? _("Samples of perf: %s")
                                                            : _("Calls in the benchmark: %s"),
                           lts_format_count(calls).text);
  if (heat[arc->hotness])
    g_string_append(new_line(text), _(heat[arc->hotness]));
}

char *lts_graph_describe_arc(const LtsGraph *graph, const LtsArc *arc, const LtsThinLink *link) {
  const LtsNode *from = lts_graph_get_node(graph, arc->from);
  const LtsNode *to = lts_graph_get_node(graph, arc->to);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s → %s", from->label, to->label);
  LtsFate fate = lts_graph_judge(graph, arc, link);
  if (fate != LTS_FATE_FOLDED && from->kind == LTS_NODE_MODULE) {
    guint count = lts_thin_link_count_imports_from(link, from->module, to->module);
    g_string_append_printf(new_line(text),
                           lts_plural("Imports %u function", "Imports %u functions", count), count);
    return g_string_free(text, FALSE);
  }
  g_string_append(new_line(text), lts_fate_get_label(arc->fate));
  if (fate != arc->fate)
    g_string_append_printf(new_line(text),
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
    g_string_append(new_line(text), _("Stale: changed since the profile was taken"));
  return g_utf8_make_valid(text->str, -1);
}
