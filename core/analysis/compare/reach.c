#include "core/analysis/compare/reach.h"

typedef struct {
  GPtrArray *sources; /* The nodes that link to it. */
  GPtrArray *marks;   /* Empty until it is reached. */
  guint distance;
} Node;

static void free_node(gpointer node) {
  g_ptr_array_unref(((Node *)node)->sources);
  g_ptr_array_unref(((Node *)node)->marks);
  g_free(node);
}

LtsReach lts_reach_new(void) {
  return (LtsReach){g_hash_table_new_full(NULL, NULL, NULL, free_node), g_ptr_array_new()};
}

void lts_reach_clear(LtsReach *reach) {
  g_hash_table_unref(reach->nodes);
  g_ptr_array_unref(reach->reached);
}

static Node *get_node(LtsReach *reach, guint64 name) {
  Node *node = g_hash_table_lookup(reach->nodes, GSIZE_TO_POINTER(name));
  if (!node) {
    node = g_memdup2(&(Node){g_ptr_array_new(), g_ptr_array_new()}, sizeof(Node));
    g_hash_table_insert(reach->nodes, GSIZE_TO_POINTER(name), node);
  }
  return node;
}

void lts_reach_link(LtsReach *reach, guint64 from, guint64 to) {
  g_ptr_array_add(get_node(reach, to)->sources, get_node(reach, from));
}

static void add_mark(LtsReach *reach, Node *node, guint distance, gpointer mark) {
  if (node->marks->len == 0)
    g_ptr_array_add(reach->reached, node);
  node->distance = distance;
  g_ptr_array_add(node->marks, mark);
}

void lts_reach_mark(LtsReach *reach, guint64 node, gpointer mark) {
  add_mark(reach, get_node(reach, node), 0, mark);
}

static void inherit(LtsReach *reach, Node *source, const Node *node) {
  if (source->marks->len > 0 && source->distance <= node->distance)
    return;
  for (guint i = 0; i < node->marks->len && source->marks->len < LTS_MOST_DISTANT_CAUSES; i++)
    if (!g_ptr_array_find(source->marks, node->marks->pdata[i], NULL))
      add_mark(reach, source, node->distance + 1, node->marks->pdata[i]);
}

void lts_reach_spread(LtsReach *reach) {
  for (guint i = 0; i < reach->reached->len; i++) {
    const Node *node = reach->reached->pdata[i];
    for (guint j = 0; j < node->sources->len; j++)
      inherit(reach, node->sources->pdata[j], node);
  }
}

const GPtrArray *lts_reach_get(LtsReach *reach, guint64 node) {
  return get_node(reach, node)->marks;
}
