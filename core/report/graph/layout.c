#include "core/report/graph/layout.h"

#include "core/backend/workers/workers.h"
#include "core/base/format.h"
#include "core/base/i18n.h"
#include "core/report/graph/routes.h"
#include "core/report/graph/words.h"

#include <json-glib/json-glib.h>
#include <math.h>
#include <string.h>

#define DEADLINE_SECONDS 10
#define LONG_COLUMN 16
#define POINTS_PER_INCH 72.0
/* The advance of a fixed-width font, with a little to spare. */
#define LETTER_WIDTH (0.62 * LTS_GRAPH_EM)

typedef enum {
  DOT_CLUSTERS = 1 << 0,
  DOT_PICTURE = 1 << 1, /* With text, colours and a legend; otherwise bare boxes to place. */
} DotFlags;

static const char *const fate_styles[] = {
    [LTS_FATE_INLINED] = "color=\"#009e73\"",
    [LTS_FATE_IMPORTED] = "color=\"#0072b2\" style=dashed",
    [LTS_FATE_REFUSED] = "color=\"#d55e00\" style=dashed arrowhead=tee",
    [LTS_FATE_KEPT] = "color=\"#77767b\" arrowhead=vee",
    [LTS_FATE_SEPARATE] = "color=\"#77767b\" style=dashed arrowhead=vee",
    [LTS_FATE_EXTERNAL] = "color=\"#77767b\" style=dotted arrowhead=vee",
    [LTS_FATE_REFERENCE] = "color=\"#b8639a\" style=dotted arrowhead=dot",
    [LTS_FATE_VIRTUAL] = "color=\"#e69f00\" style=dashed arrowhead=vee",
    [LTS_FATE_FOLDED] = "color=\"#c0bfbc\" arrowhead=none",
};

#define MIXED_STYLE "color=\"#009e73;0.5:#d55e00\""

/* Other numbers are whole, so no locale's decimal comma reaches Graphviz. */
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

/* Details and captions are in a smaller font, whose letters are narrower. */
static void measure(LtsGraph *graph) {
  for (guint i = 0; i < graph->clusters->len; i++) {
    LtsCluster *cluster = &g_array_index(graph->clusters, LtsCluster, i);
    cluster->caption = (LtsBox){.width = 0.82 * LETTER_WIDTH * lts_text_measure(cluster->label) + 4,
                                .height = 1.1 * LTS_GRAPH_EM};
  }
  for (guint i = 0; i < graph->nodes->len; i++) {
    LtsNode *node = lts_graph_get_node(graph, i);
    double label = LETTER_WIDTH * lts_text_measure(node->label);
    double detail = 0.7 * LETTER_WIDTH * lts_text_measure(node->detail);
    gboolean is_line = !*node->detail || (graph->style == LTS_GRAPH_ONE_LINE && !node->is_focus);
    double width = is_line && detail > 0 ? label + LTS_GRAPH_EM + detail : fmax(label, detail);
    node->box = (LtsBox){.width = ceil(width + 1.5 * LTS_GRAPH_EM),
                         .height = (is_line ? 1.9 : 2.9) * LTS_GRAPH_EM};
    if (node->cluster != LTS_NONE)
      node->box.width = fmax(
          node->box.width, g_array_index(graph->clusters, LtsCluster, node->cluster).caption.width);
  }
  for (guint i = 0; i < graph->nodes->len; i++) {
    LtsNode *node = lts_graph_get_node(graph, i);
    for (guint j = 0; node->column && j < graph->nodes->len; j++)
      if (lts_graph_get_node(graph, j)->column == node->column)
        node->box.width = fmax(node->box.width, lts_graph_get_node(graph, j)->box.width);
  }
}

static void add_node(GString *dot, const LtsNode *node, guint position, DotFlags flags) {
  g_string_append_printf(dot, "  n%u [", position);
  if (flags & DOT_PICTURE) {
    g_string_append(dot, "label=\"");
    add_text(dot, node->label);
    g_string_append(dot, *node->detail ? "\\n" : "");
    add_text(dot, node->detail);
    g_string_append(dot, node->is_focus ? "\" penwidth=2 color=\"#0072b2\"" : "\"");
    if (node->is_dead || node->module == LTS_NONE)
      g_string_append(dot, " style=\"rounded,dashed\"");
  } else {
    add_number(dot, "width", node->box.width / POINTS_PER_INCH);
    add_number(dot, "height", node->box.height / POINTS_PER_INCH);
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

static void add_arc(GString *dot, const LtsGraph *graph, guint position, DotFlags flags) {
  const LtsArc *arc = lts_graph_get_arc(graph, position);
  g_string_append_printf(dot, "  n%u -> n%u [id=e%u", arc->from, arc->to, position);
  if (arc->side)
    g_string_append(dot, " tailport=e headport=w");
  if (flags & DOT_PICTURE) {
    g_string_append_printf(dot, " %s", arc->is_mixed ? MIXED_STYLE : fate_styles[arc->fate]);
    add_number(dot, "penwidth", lts_graph_weigh_arc(graph, arc));
  }
  g_string_append(dot, "];\n");
}

static void add_sample(GString *dot, guint number, const char *label, const char *style) {
  g_string_append_printf(dot, "    from%u [label=\"", number);
  add_text(dot, label);
  g_string_append_printf(dot, "\"]; to%u [label=\"\" width=0]; from%u -> to%u [%s];\n", number,
                         number, number, style);
}

/* A row of sample edges, for the fates that the graph has. */
static void add_legend(GString *dot, const LtsGraph *graph) {
  gboolean seen[LTS_FATE_FOLDED + 1] = {0}, has_mixed = FALSE;
  for (guint i = 0; i < graph->arcs->len; i++) {
    seen[lts_graph_get_arc(graph, i)->fate] = TRUE;
    has_mixed |= lts_graph_get_arc(graph, i)->is_mixed;
  }
  g_string_append(dot, "  subgraph cluster_legend { label=\"\"; style=invis;\n"
                       "    node [shape=plaintext style=solid height=0.2];\n");
  for (LtsFate fate = 0; fate < LTS_FATE_FOLDED; fate++)
    if (seen[fate])
      add_sample(dot, fate, lts_fate_get_label(fate), fate_styles[fate]);
  if (has_mixed)
    add_sample(dot, LTS_FATE_FOLDED, lts_arc_get_label(&(LtsArc){.is_mixed = TRUE}), MIXED_STYLE);
  g_string_append(dot, "  }\n");
}

/* In inches. A long column's arcs need room to fan out, and many columns leave little. */
static const char *choose_gutter(const LtsGraph *graph) {
  guint n_next_to_focus = 0;
  for (guint i = 0; i < graph->nodes->len; i++) {
    int distance = ABS(lts_graph_get_node(graph, i)->column);
    if (distance > 1)
      return "0.6";
    n_next_to_focus += (guint)distance;
  }
  return n_next_to_focus > LONG_COLUMN ? "1.7" : "1";
}

/* Nodes are named nN, edges have the id eN and clusters are named clusterN, by position. */
static char *write_dot(const LtsGraph *graph, DotFlags flags) {
  GString *dot =
      g_string_new("digraph ltoscope {\n"
                   "  graph [rankdir=LR newrank=true nodesep=0.1 ranksep=1 fontname=Monospace "
                   "fontsize=10 labeljust=l\n"
                   "         style=\"rounded,filled\" color=\"#deddda\" fillcolor=\"#f6f5f4\"];\n"
                   "  edge [arrowsize=0.8];\n");
  if (graph->style != LTS_GRAPH_CLUSTERS)
    g_string_append_printf(dot, "  graph [ranksep=%s];\n", choose_gutter(graph));
  g_string_append(dot, flags & DOT_PICTURE
                           ? "  node [shape=box style=\"rounded,filled\" fillcolor=white "
                             "fontname=Monospace fontsize=11 height=0.3];\n"
                           : "  node [shape=box fixedsize=true label=\"\"];\n");
  for (guint i = 0; i < graph->nodes->len; i++)
    add_node(dot, lts_graph_get_node(graph, i), i, flags);
  for (guint i = 0; flags & DOT_CLUSTERS && i < graph->clusters->len; i++)
    add_cluster(dot, graph, i);
  for (guint i = 0; i < graph->arcs->len; i++)
    add_arc(dot, graph, i, flags);
  if (flags & DOT_PICTURE)
    add_legend(dot, graph);
  g_string_append(dot, "}\n");
  return g_string_free(dot, FALSE);
}

/* Graphviz fails on some arrangements of clusters, and is quicker without them. */
static GBytes *render(const LtsGraph *graph, DotFlags flags, const char *format,
                      GCancellable *cancellable, GError **error) {
  g_autofree char *dot = write_dot(graph, flags);
  LtsWorkerCall call = {&lts_request_layout, &(LtsLayoutRequest){dot, format}, "Graphviz",
                        DEADLINE_SECONDS};
  g_autoptr(LtsReply) reply =
      lts_worker_call(&call, cancellable, flags & DOT_CLUSTERS ? NULL : error);
  if (!reply && (flags & DOT_CLUSTERS))
    return render(graph, flags & ~DOT_CLUSTERS, format, cancellable, error);
  return reply ? g_bytes_ref(((LtsBlob *)reply->answer)->bytes) : NULL;
}

/* Reads `X,Y` and the separator after it. Graphviz's y axis points up from the bottom. */
static gboolean read_point(const char **text, double height, LtsXy *point) {
  char *end;
  point->x = g_ascii_strtod(*text, &end);
  if (end == *text || *end != ',')
    return FALSE;
  point->y = height - g_ascii_strtod(end + 1, &end);
  *text = *end ? end + 1 : end;
  return TRUE;
}

static LtsBox read_bounds(JsonObject *object, double height) {
  const char *text = json_object_get_string_member_with_default(object, "bb", "");
  LtsXy low, high;
  gboolean is_read = read_point(&text, height, &low) && read_point(&text, height, &high);
  return is_read ? (LtsBox){low.x, high.y, high.x - low.x, low.y - high.y} : (LtsBox){0};
}

/* The N of a member that is `prefix` and N, if that is a position in `array`; else LTS_NONE. */
static guint32 read_position(JsonObject *object, const char *member, const char *prefix,
                             const GArray *array) {
  const char *name = json_object_get_string_member_with_default(object, member, "");
  gboolean is_ours = g_str_has_prefix(name, prefix) && g_ascii_isdigit(name[strlen(prefix)]);
  guint64 position = is_ours ? g_ascii_strtoull(name + strlen(prefix), NULL, 10) : LTS_NONE;
  return position < array->len ? (guint32)position : LTS_NONE;
}

static void read_object(JsonArray *array, guint i, JsonNode *element, gpointer data) {
  LtsGraph *graph = data;
  JsonObject *object = json_node_get_object(element);
  guint32 cluster = read_position(object, "name", "cluster", graph->clusters);
  if (cluster != LTS_NONE)
    g_array_index(graph->clusters, LtsCluster, cluster).box =
        read_bounds(object, graph->bounds.height);
  guint32 position = read_position(object, "name", "n", graph->nodes);
  const char *text = json_object_get_string_member_with_default(object, "pos", "");
  LtsXy centre;
  if (position == LTS_NONE || !read_point(&text, graph->bounds.height, &centre))
    return;
  LtsNode *node = lts_graph_get_node(graph, position);
  node->box.x = centre.x - node->box.width / 2;
  node->box.y = centre.y - node->box.height / 2;
}

/* An edge's `pos` is `e,` and the arrowhead's tip, then the curve. */
static void read_edge(JsonArray *array, guint i, JsonNode *element, gpointer data) {
  LtsGraph *graph = data;
  JsonObject *object = json_node_get_object(element);
  guint32 position = read_position(object, "id", "e", graph->arcs);
  const char *text = json_object_get_string_member_with_default(object, "pos", "");
  if (position == LTS_NONE || !g_str_has_prefix(text, "e,"))
    return;
  text += 2;
  LtsArc *arc = lts_graph_get_arc(graph, position);
  read_point(&text, graph->bounds.height, &arc->tip);
  for (LtsXy point; read_point(&text, graph->bounds.height, &point);)
    g_array_append_val(arc->curve, point);
}

gboolean lts_graph_lay_out(LtsGraph *graph, GCancellable *cancellable, GError **error) {
  lts_graph_label(graph);
  measure(graph);
  g_autoptr(GBytes) output = render(graph, DOT_CLUSTERS, "json0", cancellable, error);
  g_autoptr(JsonParser) parser = json_parser_new_immutable();
  if (!output || !json_parser_load_from_data(parser, g_bytes_get_data(output, NULL),
                                             (gssize)g_bytes_get_size(output), error))
    return FALSE;
  JsonObject *root = json_node_get_object(json_parser_get_root(parser));
  graph->bounds = read_bounds(root, 0);
  graph->bounds.y = 0;
  if (json_object_has_member(root, "objects"))
    json_array_foreach_element(json_object_get_array_member(root, "objects"), read_object, graph);
  if (json_object_has_member(root, "edges"))
    json_array_foreach_element(json_object_get_array_member(root, "edges"), read_edge, graph);
  lts_graph_route(graph);
  return TRUE;
}

GBytes *lts_graph_render(LtsGraph *graph, const char *path, GCancellable *cancellable,
                         GError **error) {
  lts_graph_label(graph);
  const char *dot = strrchr(path, '.');
  g_autofree char *format = g_ascii_strdown(dot ? dot + 1 : "", -1);
  if (g_str_equal(format, "dot") || g_str_equal(format, "gv") || g_str_equal(path, "-")) {
    char *text = write_dot(graph, DOT_CLUSTERS | DOT_PICTURE);
    return g_bytes_new_take(text, strlen(text));
  }
  if (g_str_equal(format, "svg") || g_str_equal(format, "png"))
    return render(graph, DOT_CLUSTERS | DOT_PICTURE, format, cancellable, error);
  lts_fail(error, LTS_ERROR_USAGE, _("%s: the name has to end in .svg, .png or .dot"), path);
  return NULL;
}
