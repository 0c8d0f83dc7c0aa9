#include "core/report/graph/words.h"

#include "core/analysis/graph/paths.h"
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

/* Where a label has to be cut, it is in the middle: both ends can be what tells it apart. */
static const char *keep_module(const LtsGraph *graph, LtsModuleId module) {
  g_autofree char *valid = g_utf8_make_valid(lts_scene_get_module_label(graph->scene, module), -1);
  g_autofree char *label = lts_text_cut(valid, MOST_LETTERS);
  return g_string_chunk_insert(graph->texts, label);
}

static GString *new_part(GString *detail) {
  return g_string_append(detail, detail->len ? " · " : "");
}

static LtsFigure format_inlined(const LtsArc *arc) {
  LtsFigure figure = {""};
  g_strlcat(figure.text, arc->is_estimate ? "≈" : "", sizeof figure.text);
  g_strlcat(figure.text, lts_format_bytes(arc->inlined_bytes).text, sizeof figure.text);
  return figure;
}

/* The arc that brought it into the graph, or NULL. */
static const LtsArc *find_stem(const LtsGraph *graph, const LtsNode *node) {
  for (guint i = 0; i < graph->arcs->len; i++) {
    const LtsArc *arc = lts_graph_get_arc(graph, i);
    if (arc->side && lts_graph_get_node(graph, arc->side > 0 ? arc->to : arc->from) == node)
      return arc;
  }
  return NULL;
}

/* Where room is short, only what the nodes are ranked by. */
static void add_figures(GString *detail, const LtsGraph *graph, const LtsNode *node) {
  const LtsArc *stem = find_stem(graph, node);
  gboolean is_short = graph->style != LTS_GRAPH_CLUSTERS && !node->is_focus;
  guint64 calls =
      stem && graph->ranking == LTS_RANK_BY_HOTNESS ? lts_graph_count_calls(graph, stem) : 0;
  guint64 inlined = stem && stem->side > 0 ? stem->inlined_bytes : 0;
  gboolean has_bytes =
      (node->bytes || inlined) && (!is_short || graph->ranking == LTS_RANK_BY_BYTES);
  if (node->def != LTS_NONE && graph->scene->index->defs[node->def].kind == LTS_KIND_VARIABLE)
    g_string_append(new_part(detail), _("variable"));
  else if (!is_short || !(calls || has_bytes)) /* Translators: short, for a node of the graph. */
    g_string_append_printf(new_part(detail), _("%s instr."), lts_format_count(node->count).text);
  if (has_bytes && node->bytes)
    g_string_append(new_part(detail), lts_format_bytes(node->bytes).text);
  if (has_bytes && inlined)
    g_string_append_printf(new_part(detail), _("%s inlined"), format_inlined(stem).text);
  if (calls)
    g_string_append_printf(new_part(detail),
                           graph->scene->counts->is_sampled
                               ? lts_plural("%s sample", "%s samples", calls)
                               : lts_plural("%s call", "%s calls", calls),
                           lts_format_count((gint64)calls).text);
}

static void label_node(const LtsGraph *graph, LtsNode *node) {
  const LtsScene *scene = graph->scene;
  if (node->kind == LTS_NODE_FOLD)
    node->label = keep(graph, g_strdup_printf(lts_plural("%s more", "%s more", (gulong)node->count),
                                              lts_format_count(node->count).text));
  else if (node->kind == LTS_NODE_MODULE)
    node->label = keep_module(graph, node->module);
  else
    node->label = keep(graph, g_strdup(lts_names_get_short(scene->names, node->symbol)));
  g_autoptr(GString) detail = g_string_new(NULL);
  if (node->def != LTS_NONE && node->cluster == LTS_NONE)
    g_string_append(detail, keep_module(graph, node->module));
  if (node->is_dead)
    g_string_append(new_part(detail), _("dead"));
  else if (node->module != LTS_NONE)
    add_figures(detail, graph, node);
  node->detail = g_string_chunk_insert(graph->texts, detail->str);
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
      [LTS_FATE_INLINED] = N_("Inlined"),           [LTS_FATE_IMPORTED] = N_("Imported only"),
      [LTS_FATE_REFUSED] = N_("Import refused"),    [LTS_FATE_KEPT] = N_("Local call"),
      [LTS_FATE_SEPARATE] = N_("Import not tried"), [LTS_FATE_EXTERNAL] = N_("External"),
      [LTS_FATE_REFERENCE] = N_("Reference"),       [LTS_FATE_VIRTUAL] = N_("May reach (virtual)"),
      [LTS_FATE_FOLDED] = N_("Not shown"),
  };
  return _(labels[fate]);
}

const char *lts_arc_get_label(const LtsArc *arc) {
  return arc->is_mixed ? _("Partly inlined") : lts_fate_get_label(arc->fate);
}

const char *lts_hotness_get_label(LtsHotness hotness) {
  static const char *const labels[] = {[LTS_HOTNESS_COLD] = N_("cold"),
                                       [LTS_HOTNESS_NONE] = N_("warm"),
                                       [LTS_HOTNESS_HOT] = N_("hot"),
                                       [LTS_HOTNESS_CRITICAL] = N_("critical")};
  return labels[hotness] ? _(labels[hotness]) : "";
}

char *lts_graph_describe_paths(const LtsGraph *graph) {
  guint length = graph->shortest_path;
  if (length == LTS_NONE)
    return g_strdup(_("Neither leads to the other. Calls through pointers are not followed."));
  g_autofree char *shortest = g_strdup_printf(
      lts_plural("The shortest path has %u step.", "The shortest path has %u steps.", length),
      length);
  g_autofree char *others = g_strdup_printf(
      graph->n_left_out ? _("Some of the paths with up to %u are drawn, the shortest first.")
                        : _("Paths with more than %u are left out."),
      length + LTS_PATH_SLACK);
  return g_strconcat(shortest, " ", others, NULL);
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
  if (arc->is_mixed)
    g_string_append_printf(new_line(text),
                           lts_plural("Inlined at %u call, and refused at one or more",
                                      "Inlined at %u calls, and refused at one or more",
                                      arc->n_inlined),
                           arc->n_inlined);
  if (arc->inlined_bytes)
    g_string_append_printf(new_line(text), _("Its code in the caller: %s"),
                           format_inlined(arc).text);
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
  g_string_append(new_line(text), lts_arc_get_label(arc));
  if (fate != arc->fate)
    g_string_append_printf(new_line(text),
                           fate == LTS_FATE_REFUSED || fate == LTS_FATE_SEPARATE ||
                                   (fate != LTS_FATE_INLINED && arc->fate != LTS_FATE_INLINED)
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
    return g_strdup_printf(_("%s: click to list them all"), node->label);
  g_autoptr(GString) text = g_string_new(NULL);
  if (node->kind == LTS_NODE_SYMBOL)
    g_string_printf(text, "%s\n", lts_names_get_full(scene->names, node->symbol));
  g_string_append(text, node->module == LTS_NONE ? _("Defined outside the bitcode")
                                                 : lts_scene_get_module_name(scene, node->module));
  if (node->is_stale)
    g_string_append(new_line(text), _("Stale: changed since the profile was taken"));
  return g_utf8_make_valid(text->str, -1);
}
