#include "core/capture/builds/ninja.h"

#include "core/base/i18n.h"
#include "core/base/json.h"
#include "core/base/process.h"
#include "core/capture/builds/listing.h"

static JsonNode *list_commands(const char *folder, GCancellable *cancellable, GError **error) {
  LtsProcessSpec spec = {.argv = (const char *[]){"ninja", "-t", "compdb", "-x", NULL},
                         .directory = folder};
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_run(&spec, &result, cancellable, error) ||
      !lts_process_check(&result, "ninja", error))
    return NULL;
  g_autoptr(JsonNode) list = json_from_string(result.output->str, NULL);
  if (list && JSON_NODE_HOLDS_ARRAY(list))
    return g_steal_pointer(&list);
  lts_fail(error, LTS_ERROR_INPUT,
           _("%s: Ninja’s list of commands is not valid JSON, perhaps for a name that is not "
             "UTF-8; remove the program and use “ltoscope record -- ninja”"),
           folder);
  return NULL;
}

gboolean lts_ninja_find_links(LtsHunt *hunt, const char *folder, GError **error) {
  g_autoptr(JsonNode) list = list_commands(folder, hunt->cancellable, error);
  if (!list)
    return FALSE;
  JsonArray *entries = json_node_get_array(list);
  g_autoptr(GPtrArray) listing = lts_listing_new();
  /* A command is listed once for each of its outputs. */
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < json_array_get_length(entries); i++) {
    JsonObject *entry = json_array_get_object_element(entries, i);
    const char *command = json_object_get_string_member(entry, "command");
    if (g_hash_table_add(seen, (gpointer)command))
      lts_listing_add(listing, folder, NULL, command);
  }
  return lts_listing_find_links(listing, hunt, error);
}
