#include "core/report/graph/layout.h"

#include "core/backend/workers/workers.h"
#include "core/base/i18n.h"
#include "core/report/graph/dot.h"
#include "core/report/graph/words.h"

#include <json-glib/json-glib.h>
#include <string.h>

#define DEADLINE_SECONDS 10

static GBytes *run_graphviz(const LtsGraph *graph, LtsDotFlags flags, const char *format,
                            GCancellable *cancellable, GError **error) {
  g_autofree char *dot = lts_graph_write_dot(graph, flags);
  LtsWorkerCall call = {&lts_request_layout, &(LtsLayoutRequest){dot, format}, "Graphviz",
                        DEADLINE_SECONDS};
  g_autoptr(LtsReply) reply = lts_worker_call(&call, cancellable, error);
  return reply ? g_bytes_ref(((LtsBlob *)reply->answer)->bytes) : NULL;
}

/* Graphviz fails on some arrangements of clusters, and is quicker without them. */
static GBytes *render(const LtsGraph *graph, LtsDotFlags flags, const char *format,
                      GCancellable *cancellable, GError **error) {
  GBytes *output = run_graphviz(graph, flags | LTS_DOT_CLUSTERS, format, cancellable, NULL);
  return output ? output : run_graphviz(graph, flags, format, cancellable, error);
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
  if (!read_point(&text, height, &low) || !read_point(&text, height, &high))
    return (LtsBox){0};
  return (LtsBox){low.x, high.y, high.x - low.x, low.y - high.y};
}

/* The N of a member that is `prefix` and N, if that is a position in `array`; else LTS_NONE. */
static guint32 read_position(JsonObject *object, const char *member, const char *prefix,
                             const GArray *array) {
  const char *name = json_object_get_string_member_with_default(object, member, "");
  guint64 position;
  if (!g_str_has_prefix(name, prefix) || array->len == 0 ||
      !g_ascii_string_to_unsigned(name + strlen(prefix), 10, 0, array->len - 1, &position, NULL))
    return LTS_NONE;
  return (guint32)position;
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
  node->box = lts_node_measure(node);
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
  g_autoptr(GBytes) output = render(graph, 0, "json0", cancellable, error);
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
  return TRUE;
}

GBytes *lts_graph_render(LtsGraph *graph, const char *path, GCancellable *cancellable,
                         GError **error) {
  lts_graph_label(graph);
  const char *dot = strrchr(path, '.');
  g_autofree char *format = g_ascii_strdown(dot ? dot + 1 : "", -1);
  if (g_str_equal(format, "dot") || g_str_equal(format, "gv") || g_str_equal(path, "-")) {
    char *text = lts_graph_write_dot(graph, LTS_DOT_CLUSTERS | LTS_DOT_PICTURE);
    return g_bytes_new_take(text, strlen(text));
  }
  if (g_str_equal(format, "svg") || g_str_equal(format, "png"))
    return render(graph, LTS_DOT_PICTURE, format, cancellable, error);
  lts_fail(error, LTS_ERROR_USAGE, _("%s: the name has to end in .svg, .png or .dot"), path);
  return NULL;
}
