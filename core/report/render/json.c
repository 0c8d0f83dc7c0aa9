/* A document as JSON. document.h has the rules for its shape. */
#include "core/report/document.h"

/* The innermost object and, if one was opened inside that, the array that takes elements. */
typedef struct {
  JsonObject *object;
  JsonArray *array;
} Place;

static void copy_member(JsonObject *from, const char *key, JsonNode *value, gpointer to) {
  json_object_set_member(to, key, json_node_copy(value));
}

static Place open_object(Place place, const char *key) {
  JsonObject *object = json_object_new();
  if (key)
    json_object_set_object_member(place.object, key, object);
  else
    json_array_add_object_element(place.array, object);
  return (Place){object, NULL};
}

static Place open_array(Place place, const char *key) {
  JsonNode *earlier = json_object_get_member(place.object, key);
  if (!earlier || !JSON_NODE_HOLDS_ARRAY(earlier))
    json_object_set_array_member(place.object, key, json_array_new());
  return (Place){place.object, json_object_get_array_member(place.object, key)};
}

static void add_node(Place place, const LtsDoc *node) {
  if (!(node->media & LTS_IN_JSON))
    return;
  gboolean is_array = node->type == LTS_DOC_LIST || node->type == LTS_DOC_TABLE;
  gboolean is_words = node->type == LTS_DOC_SENTENCE || node->type == LTS_DOC_LISTING;
  gboolean is_element = place.array && !is_array && node->type != LTS_DOC_SECTION;
  if (is_element || (node->key && !is_array && !is_words))
    place = open_object(place, is_element ? NULL : node->key);
  json_object_foreach_member(node->members, copy_member, place.object);
  if (is_words && (node->key || is_element)) {
    g_autofree char *words = lts_doc_dup_words(node, TRUE);
    g_autofree char *valid = g_utf8_make_valid(words, -1);
    json_object_set_string_member(place.object, node->key ? node->key : "sentence", valid);
  }
  if (is_array && node->key)
    place = open_array(place, node->key);
  for (guint i = 0; i < node->children->len; i++)
    add_node(place, node->children->pdata[i]);
}

JsonNode *lts_doc_to_json(const LtsDoc *document) {
  g_autoptr(JsonObject) object = json_object_new();
  g_autoptr(JsonArray) array = json_array_new();
  gboolean is_array =
      !document->key && (document->type == LTS_DOC_LIST || document->type == LTS_DOC_TABLE);
  add_node((Place){object, is_array ? array : NULL}, document);
  return is_array ? json_node_init_array(json_node_alloc(), array)
                  : json_node_init_object(json_node_alloc(), object);
}
