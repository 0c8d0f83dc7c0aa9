#include "core/analysis/compare/reach.h"

#include "core/summary/index.h"

typedef struct {
  GPtrArray *sources; /* The nodes that link to it, or NULL. */
  GArray *marks;      /* NULL until it is reached. */
  guint distance;
} Node;

struct LtsReach {
  GHashTable *nodes;
  GPtrArray *reached; /* In the order of their distances. */
};

static void free_node(gpointer data) {
  Node *node = data;
  g_clear_pointer(&node->sources, g_ptr_array_unref);
  g_clear_pointer(&node->marks, g_array_unref);
  g_free(node);
}

LtsReach *lts_reach_new(void) {
  LtsReach *reach = g_new(LtsReach, 1);
  *reach = (LtsReach){g_hash_table_new_full(NULL, NULL, NULL, free_node), g_ptr_array_new()};
  return reach;
}

void lts_reach_free(LtsReach *reach) {
  g_hash_table_unref(reach->nodes);
  g_ptr_array_unref(reach->reached);
  g_free(reach);
}

static Node *get_node(LtsReach *reach, guint64 name) {
  Node *node = g_hash_table_lookup(reach->nodes, GSIZE_TO_POINTER(name));
  if (!node)
    g_hash_table_insert(reach->nodes, GSIZE_TO_POINTER(name), node = g_new0(Node, 1));
  return node;
}

static Node *arrive(LtsReach *reach, Node *node, guint distance) {
  if (!node->marks) {
    node->marks = g_array_new(FALSE, FALSE, sizeof(guint));
    node->distance = distance;
    g_ptr_array_add(reach->reached, node);
  }
  return node;
}

void lts_reach_link(LtsReach *reach, guint64 from, guint64 to) {
  Node *target = get_node(reach, to);
  if (!target->sources)
    target->sources = g_ptr_array_new();
  g_ptr_array_add(target->sources, get_node(reach, from));
}

void lts_reach_mark(LtsReach *reach, guint64 node, guint mark) {
  g_array_append_val(arrive(reach, get_node(reach, node), 0)->marks, mark);
}

static void inherit(GArray *marks, const GArray *nearer) {
  for (guint i = 0; i < nearer->len && marks->len < LTS_MOST_DISTANT_CAUSES; i++)
    if (!lts_ids_contain(marks, g_array_index(nearer, guint, i)))
      g_array_append_val(marks, g_array_index(nearer, guint, i));
}

void lts_reach_spread(LtsReach *reach) {
  for (guint i = 0; i < reach->reached->len; i++) {
    const Node *node = reach->reached->pdata[i];
    for (guint j = 0; node->sources && j < node->sources->len; j++) {
      const Node *source = arrive(reach, node->sources->pdata[j], node->distance + 1);
      if (source->distance > node->distance)
        inherit(source->marks, node->marks);
    }
  }
}

const GArray *lts_reach_get(const LtsReach *reach, guint64 node) {
  const Node *found = g_hash_table_lookup(reach->nodes, GSIZE_TO_POINTER(node));
  return found ? found->marks : NULL;
}
