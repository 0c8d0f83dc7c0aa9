#include "core/analysis/map/folders.h"

#include "core/base/order.h"

#include <string.h>

/* Folders start open, the outer and busier first, while the map has no more lines than this. */
#define MOST_FIRST_LINES 48

typedef struct {
  const char *path;
  LtsModuleId module;
  guint64 weight;
  guint n_modules;
  GPtrArray *children;
} Node;

static void free_node(gpointer node) {
  g_ptr_array_unref(((Node *)node)->children);
  g_free(node);
}

static Node *new_node(Node *parent, const char *path, LtsModuleId module) {
  Node *node = g_new(Node, 1);
  *node = (Node){path, module, .children = g_ptr_array_new_with_free_func(free_node)};
  if (parent)
    g_ptr_array_add(parent->children, node);
  return node;
}

/* A folder's path ends in its slash, and an archive's before its bracket. */
static void add_module(LtsModuleMap *map, Node *node, GHashTable *folders, LtsModuleId module,
                       guint64 weight) {
  const char *name = lts_scene_get_module_name(map->scene, module);
  const char *member = g_str_has_suffix(name, ")") ? strrchr(name, '(') : NULL;
  const char *start = name + (g_str_has_prefix(name, "./") ? 2 : 0);
  for (const char *at = start; *at && (!member || at <= member); at++) {
    if (*at != '/' && at != member)
      continue;
    g_autofree char *path = g_strndup(start, (gsize)(at - start) + (at != member));
    Node *folder = g_hash_table_lookup(folders, path);
    if (!folder) {
      folder = new_node(node, g_string_chunk_insert(map->texts, path), LTS_NONE);
      g_hash_table_insert(folders, (gpointer)folder->path, folder);
    }
    node = folder;
    node->weight += weight;
    node->n_modules++;
  }
  node = new_node(node, name, module);
  node->weight = weight;
  node->n_modules = 1;
}

static int by_weight(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE((*(Node *const *)b)->weight, (*(Node *const *)a)->weight);
}

/* A folder that holds one thing gives way to it. */
static const Node *skip_chain(const Node *node) {
  while (node->children->len == 1)
    node = node->children->pdata[0];
  return node;
}

static void add_children(LtsModuleMap *map, const Node *node, guint32 parent) {
  g_ptr_array_sort(node->children, by_weight);
  for (guint i = 0; i < node->children->len; i++) {
    const Node *child = skip_chain(node->children->pdata[i]);
    guint32 position = map->groups->len;
    gboolean is_module = child->module != LTS_NONE;
    LtsMapGroup group = {child->path,
                         is_module ? lts_scene_get_module_label(map->scene, child->module)
                                   : child->path + strlen(node->path),
                         child->module,
                         parent,
                         .depth = lts_module_map_get(map, parent)->depth + 1,
                         child->n_modules};
    g_array_append_val(map->groups, group);
    if (is_module)
      map->group_of[child->module] = position;
    add_children(map, child, position);
  }
  g_array_index(map->groups, LtsMapGroup, parent).end = map->groups->len;
}

static void open_first_folders(LtsModuleMap *map) {
  LtsMapGroup *groups = (LtsMapGroup *)map->groups->data;
  g_autoptr(GArray) queue = g_array_new(FALSE, TRUE, sizeof(guint32));
  g_array_set_size(queue, 1);
  for (guint i = 0; i < queue->len; i++) {
    guint32 folder = g_array_index(queue, guint32, i);
    guint before = queue->len;
    for (guint32 child = folder + 1; child < groups[folder].end; child = groups[child].end)
      g_array_append_val(queue, child);
    groups[folder].starts_open =
        folder == 0 || (queue->len > before && queue->len <= MOST_FIRST_LINES);
    if (!groups[folder].starts_open)
      g_array_set_size(queue, before);
  }
}

void lts_module_map_add_groups(LtsModuleMap *map, const guint64 *weights) {
  guint32 n_modules = map->scene->index->n_modules;
  g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal);
  Node *root = new_node(NULL, "", LTS_NONE);
  for (LtsModuleId module = 0; module < n_modules; module++)
    add_module(map, root, folders, module, weights[module]);
  g_array_append_vals(map->groups,
                      &(LtsMapGroup){"", "", LTS_NONE, LTS_NONE, .n_modules = n_modules}, 1);
  add_children(map, n_modules > 1 ? skip_chain(root) : root, 0);
  free_node(root);
  open_first_folders(map);
}
