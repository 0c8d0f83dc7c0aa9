#include "core/analysis/sizes/breakdown.h"

#include "core/base/order.h"

/* A tree that grows by paths. Until it is laid out, each node names its parent. */
typedef struct {
  LtsPart part;
  guint parent;
  guint number; /* Its position while the tree grows. */
} Node;

typedef struct {
  const LtsFunctionTable *table;
  GArray *nodes;
  GHashTable *numbers; /* By parent and function. */
  LtsFunctionKey key;
  gboolean descending;
  gboolean leads_with_link; /* The table of functions counts those copies. */
} Tree;

static LtsPart *get_part(Tree *tree, guint number) {
  return &g_array_index(tree->nodes, Node, number).part;
}

/* Adds the amounts to the parent's child for that function, and returns the child. */
static guint add(Tree *tree, guint parent, LtsPart part) {
  guint64 identity = part.guid ? part.guid : g_str_hash(part.name);
  gpointer key = GSIZE_TO_POINTER(identity + (2 * (guint64)parent + part.is_early) *
                                                 G_GUINT64_CONSTANT(0x9e3779b97f4a7c15));
  guint number = GPOINTER_TO_UINT(g_hash_table_lookup(tree->numbers, key));
  if (number) {
    get_part(tree, number)->bytes += part.bytes;
    get_part(tree, number)->own_bytes += part.own_bytes;
    get_part(tree, number)->copies += part.copies;
  } else {
    number = tree->nodes->len;
    g_array_append_val(tree->nodes, ((Node){part, parent, number}));
    g_hash_table_insert(tree->numbers, key, GUINT_TO_POINTER(number));
  }
  if (parent == 0)
    get_part(tree, 0)->bytes += part.bytes;
  return number;
}

static LtsPart describe(const LtsInlineNode *node) {
  return (LtsPart){node->guid,
                   node->name,
                   node->bytes,
                   node->own_bytes,
                   node->depth > 0 ? node->copies : 0,
                   node->depth > 0 && !node->at_link};
}

/* Gives the function of `node` the amounts of `part`. */
static guint add_step(Tree *tree, guint parent, const LtsInlineNode *node, LtsPart part) {
  return add(tree, parent,
             (LtsPart){node->guid, node->name, part.bytes, part.own_bytes, part.copies});
}

static void add_top_down(Tree *tree, const LtsFunction *function) {
  guint parents[LTS_DEEPEST_INLINE + 2] = {0};
  for (const LtsInlineNode *node = function->tree; node < function->tree + function->n_nodes;
       node++)
    parents[node->depth + 1] = add(tree, parents[node->depth], describe(node));
}

static void add_bottom_up(Tree *tree, const LtsFunction *function) {
  const LtsInlineNode *path[LTS_DEEPEST_INLINE + 1] = {NULL};
  for (guint i = 0; i < function->n_nodes; i++) {
    const LtsInlineNode *node = &function->tree[i];
    path[node->depth] = node;
    LtsPart part = {.bytes = node->own_bytes, .copies = describe(node).copies};
    for (guint parent = 0, depth = node->depth + 1; part.bytes > 0 && depth-- > 0;)
      parent = add_step(tree, parent, path[depth], part);
  }
}

/* A copy within a copy of itself is counted there. */
static void add_copies(Tree *tree, guint64 guid, const LtsFunction *host) {
  const LtsInlineNode *path[LTS_DEEPEST_INLINE + 1] = {NULL};
  for (guint i = 0; i < host->n_nodes; i++) {
    const LtsInlineNode *node = &host->tree[i];
    path[node->depth] = node;
    if (node->depth == 0 || node->guid != guid)
      continue;
    LtsPart part = describe(node);
    for (guint depth = 1; depth < node->depth; depth++)
      part.bytes = path[depth]->guid == guid ? 0 : part.bytes;
    for (guint parent = add(tree, 0, part), depth = 0; depth < node->depth; depth++)
      parent = add_step(tree, parent, path[depth], part);
  }
}

static void add_callees(Tree *tree, const LtsFunction *function) {
  const LtsIndex *index = tree->table->scene->index;
  g_autoptr(GArray) callees = lts_uses_list_callees(index, function->symbol);
  g_autoptr(GHashTable) guids = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < callees->len; i++) {
    const LtsSymbol *symbol = &index->symbols[g_array_index(callees, LtsSymbolId, i)];
    const LtsFunction *callee = lts_function_table_find(tree->table, symbol->guid);
    add(tree, 0, (LtsPart){symbol->guid, symbol->name, .own_bytes = callee ? callee->bytes : 0});
    g_hash_table_add(guids, GSIZE_TO_POINTER(symbol->guid));
  }
  /* The call can stand in code that was inlined before the link. What came with a callee is that
   * one's. */
  for (guint i = 1, outermost = 0; i < function->n_nodes; i++) {
    const LtsInlineNode *node = &function->tree[i];
    if (outermost && node->depth > outermost)
      continue;
    outermost = node->at_link ? node->depth : 0;
    if (outermost && g_hash_table_contains(guids, GSIZE_TO_POINTER(node->guid)))
      add(tree, 0, (LtsPart){node->guid, node->name, node->bytes, .copies = node->copies});
  }
  get_part(tree, 0)->bytes = function->bytes;
}

static int compare_parts(const Tree *tree, const LtsPart *x, const LtsPart *y) {
  const LtsNames *names = tree->table->scene->names;
  switch (tree->key) {
  case LTS_KEY_NAME:
    return g_ascii_strcasecmp(lts_names_demangle(names, x->name),
                              lts_names_demangle(names, y->name));
  case LTS_KEY_OWN_BYTES:
    return LTS_COMPARE(x->own_bytes, y->own_bytes);
  case LTS_KEY_COPIES:
    return LTS_COMPARE(x->copies, y->copies);
  default:
    return x->bytes != y->bytes ? LTS_COMPARE(x->bytes, y->bytes)
                                : LTS_COMPARE(x->own_bytes, y->own_bytes);
  }
}

static int compare_nodes(gconstpointer a, gconstpointer b, gpointer data) {
  const Tree *tree = data;
  const Node *x = a, *y = b;
  if (x->parent != y->parent)
    return LTS_COMPARE(x->parent, y->parent);
  if (x->parent == 0 && tree->leads_with_link)
    return LTS_COMPARE(x->part.is_early, y->part.is_early);
  return compare_parts(tree, &x->part, &y->part) * (tree->descending ? -1 : 1);
}

/* Sorting by parent brings siblings together. */
static GArray *lay_out(Tree *tree) {
  Node *nodes = &g_array_index(tree->nodes, Node, 0);
  guint count = tree->nodes->len;
  g_qsort_with_data(nodes + 1, (int)count - 1, sizeof(Node), compare_nodes, tree);
  g_autofree guint *positions = g_new0(guint, count);
  GArray *parts = g_array_sized_new(FALSE, FALSE, sizeof(LtsPart), count);
  for (guint i = 0; i < count; i++) {
    positions[nodes[i].number] = i;
    g_array_append_val(parts, nodes[i].part);
  }
  for (guint i = 1; i < count; i++) {
    LtsPart *parent = &g_array_index(parts, LtsPart, positions[nodes[i].parent]);
    if (parent->n_children++ == 0)
      parent->first_child = i;
  }
  return parts;
}

GArray *lts_breakdown_list(const LtsFunctionTable *table, const LtsFunction *function,
                           LtsBreakdownKind kind, LtsFunctionKey key, gboolean descending) {
  g_autoptr(GArray) nodes = g_array_new(FALSE, TRUE, sizeof(Node));
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  Tree tree = {table, g_array_set_size(nodes, 1), numbers, key, descending};
  if (kind == LTS_TOP_DOWN && function->tree)
    add_top_down(&tree, function);
  else if (kind == LTS_BOTTOM_UP)
    add_bottom_up(&tree, function);
  else if (kind == LTS_CALLEES)
    add_callees(&tree, function);
  tree.leads_with_link = kind == LTS_COPIES;
  for (guint i = 0; kind == LTS_COPIES && i < table->functions->len; i++)
    add_copies(&tree, function->guid, lts_function_table_get(table, i));
  return lay_out(&tree);
}

gboolean lts_breakdown_exists(const LtsFunctionTable *table, const LtsFunction *function,
                              LtsBreakdownKind kind) {
  if (kind != LTS_CALLEES)
    return kind == LTS_COPIES ? function->cost != NULL : function->n_nodes > 1;
  g_autoptr(GArray) callees = lts_uses_list_callees(table->scene->index, function->symbol);
  return callees->len > 0;
}
