/* All numbers but inches are whole, and inches go through g_ascii_formatd(), so that no locale's
 * decimal comma reaches Graphviz. */
#include "core/report/graph/dot.h"

#include "core/report/graph/words.h"

#include <math.h>

#define POINTS_PER_INCH 72.0
/* The advance of a fixed-width font, with a little to spare. */
#define LETTER_WIDTH (0.62 * LTS_GRAPH_EM)

static const char *const fate_styles[] = {
    [LTS_FATE_INLINED] = "color=\"#009e73\"",
    [LTS_FATE_IMPORTED] = "color=\"#0072b2\" style=dashed",
    [LTS_FATE_REFUSED] = "color=\"#d55e00\" style=dashed arrowhead=tee",
    [LTS_FATE_KEPT] = "color=\"#77767b\" arrowhead=vee",
    [LTS_FATE_EXTERNAL] = "color=\"#77767b\" style=dotted arrowhead=vee",
    [LTS_FATE_REFERENCE] = "color=\"#b8639a\" style=dotted arrowhead=dot",
    [LTS_FATE_FOLDED] = "color=\"#c0bfbc\" arrowhead=none",
};

static void add_number(GString *dot, const char *name, double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append_printf(dot, " %s=%s", name, g_ascii_formatd(text, sizeof text, "%.3f", value));
}

/* Inside quotes. Graphviz gives a meaning to backslashes and to HTML's entities there. */
static void add_text(GString *dot, const char *text) {
  for (; *text; text++)
    if (*text == '&')
      g_string_append(dot, "&amp;");
    else if (*text == '"' || *text == '\\')
      g_string_append_printf(dot, "\\%c", *text);
    else
      g_string_append_c(dot, g_ascii_iscntrl(*text) ? ' ' : *text);
}

static double measure_text(const char *text) {
  double width = 0;
  for (; *text; text = g_utf8_next_char(text))
    width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 * LETTER_WIDTH : LETTER_WIDTH;
  return width;
}

LtsBox lts_node_measure(const LtsNode *node) {
  double width = MAX(measure_text(node->label), 0.8 * measure_text(node->detail));
  return (LtsBox){.width = ceil(width + 1.5 * LTS_GRAPH_EM),
                  .height = (*node->detail ? 2.9 : 1.9) * LTS_GRAPH_EM};
}

static void add_node(GString *dot, const LtsNode *node, guint position, LtsDotFlags flags) {
  g_string_append_printf(dot, "  n%u [", position);
  if (flags & LTS_DOT_PICTURE) {
    g_string_append(dot, "label=\"");
    add_text(dot, node->label);
    g_string_append(dot, *node->detail ? "\\n" : "");
    add_text(dot, node->detail);
    g_string_append(dot, node->is_focus ? "\" penwidth=2 color=\"#0072b2\"" : "\"");
    if (node->is_dead || node->module == LTS_NONE)
      g_string_append(dot, " style=\"rounded,dashed\"");
  } else {
    LtsBox size = lts_node_measure(node);
    add_number(dot, "width", size.width / POINTS_PER_INCH);
    add_number(dot, "height", size.height / POINTS_PER_INCH);
  }
  g_string_append(dot, "];\n");
}

static void add_cluster(GString *dot, const LtsGraph *graph, guint cluster) {
  g_string_append_printf(dot, "  subgraph cluster%u { label=\"", cluster);
  add_text(dot, g_array_index(graph->clusters, LtsCluster, cluster).label);
  g_string_append(dot, "\";");
  for (guint i = 0; i < graph->nodes->len; i++)
    if (lts_graph_get_node(graph, i)->cluster == cluster)
      g_string_append_printf(dot, " n%u;", i);
  g_string_append(dot, " }\n");
}

static void add_arc(GString *dot, const LtsGraph *graph, guint position, LtsDotFlags flags) {
  const LtsArc *arc = lts_graph_get_arc(graph, position);
  g_string_append_printf(dot, "  n%u -> n%u [id=e%u", arc->from, arc->to, position);
  if (arc->side)
    g_string_append(dot, arc->side < 0 ? " tailport=e" : " headport=w");
  if (flags & LTS_DOT_PICTURE) {
    g_string_append_printf(dot, " %s", fate_styles[arc->fate]);
    add_number(dot, "penwidth", lts_graph_weigh_arc(graph, arc));
  }
  g_string_append(dot, "];\n");
}

/* A row of sample edges, for the fates that the graph has. */
static void add_legend(GString *dot, const LtsGraph *graph) {
  gboolean seen[LTS_FATE_FOLDED + 1] = {0};
  for (guint i = 0; i < graph->arcs->len; i++)
    seen[lts_graph_get_arc(graph, i)->fate] = TRUE;
  g_string_append(dot, "  subgraph cluster_legend { label=\"\"; style=invis;\n"
                       "    node [shape=plaintext style=solid height=0.2];\n");
  for (LtsFate fate = 0; fate < LTS_FATE_FOLDED; fate++) {
    if (!seen[fate])
      continue;
    g_string_append_printf(dot, "    from%u [label=\"", fate);
    add_text(dot, lts_fate_get_label(fate));
    g_string_append_printf(dot, "\"]; to%u [label=\"\" width=0]; from%u -> to%u [%s];\n", fate,
                           fate, fate, fate_styles[fate]);
  }
  g_string_append(dot, "  }\n");
}

char *lts_graph_write_dot(const LtsGraph *graph, LtsDotFlags flags) {
  GString *dot =
      g_string_new("digraph ltoscope {\n"
                   "  graph [rankdir=LR newrank=true nodesep=0.1 ranksep=1 fontname=Monospace "
                   "fontsize=10 labeljust=l\n"
                   "         style=\"rounded,filled\" color=\"#deddda\" fillcolor=\"#f6f5f4\"];\n"
                   "  edge [arrowsize=0.8];\n");
  g_string_append(dot, flags & LTS_DOT_PICTURE
                           ? "  node [shape=box style=\"rounded,filled\" fillcolor=white "
                             "fontname=Monospace fontsize=11 height=0.3];\n"
                           : "  node [shape=box fixedsize=true label=\"\"];\n");
  for (guint i = 0; i < graph->nodes->len; i++)
    add_node(dot, lts_graph_get_node(graph, i), i, flags);
  for (guint i = 0; flags & LTS_DOT_CLUSTERS && i < graph->clusters->len; i++)
    add_cluster(dot, graph, i);
  for (guint i = 0; i < graph->arcs->len; i++)
    add_arc(dot, graph, i, flags);
  if (flags & LTS_DOT_PICTURE)
    add_legend(dot, graph);
  g_string_append(dot, "}\n");
  return g_string_free(dot, FALSE);
}
