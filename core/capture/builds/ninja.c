#include "core/capture/builds/builds.h"

#include "core/base/i18n.h"
#include "core/base/process.h"

#include <json-glib/json-glib.h>
#include <string.h>

#define LETTERS_WITH_VALUES "Cdfjkltw"
#define LABEL "[label=\""

/* Parts Ninja's options, such as -C and -f, from its targets. FALSE unless it was to build. */
static gboolean split_words(const char *const *words, GPtrArray *options, GPtrArray *targets) {
  g_ptr_array_add(options, (gpointer)*words);
  for (words++; *words; words++) {
    if (g_str_equal(*words, "--"))
      continue;
    gboolean is_option = **words == '-';
    const char *letter =
        is_option && (*words)[1] != '-' ? strpbrk(*words, LETTERS_WITH_VALUES) : NULL;
    if ((letter && *letter == 't') || g_str_equal(*words, "--version"))
      return FALSE;
    g_ptr_array_add(is_option ? options : targets, (gpointer)*words);
    if (letter && !letter[1] && words[1])
      g_ptr_array_add(options, (gpointer) * ++words);
  }
  return TRUE;
}

static char *run_tool(const LtsLinkSearch *search, const LtsUserCommand *ninja, GPtrArray *options,
                      const char *tool, const char *const *arguments, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)options->pdata);
  g_strv_builder_add_many(builder, "-t", tool, NULL);
  g_strv_builder_addv(builder, (const char **)arguments);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  g_auto(LtsProcessResult) result = {0};
  return lts_link_search_ask(search, ninja, words, &result, error) &&
                 lts_process_check(&result, "ninja", error)
             ? g_strdup(result.output->str)
             : NULL;
}

/* The files that a graph has nodes for, each on a line with `[label="PATH"]`. */
static GHashTable *list_nodes(char *graph) {
  GHashTable *nodes = g_hash_table_new(g_str_hash, g_str_equal);
  for (char *line; (line = strsep(&graph, "\n"));) {
    char *label = strstr(line, LABEL);
    if (label && g_str_has_suffix(label, "\"]")) {
      line[strlen(line) - strlen("\"]")] = '\0';
      g_hash_table_add(nodes, label + strlen(LABEL));
    }
  }
  return nodes;
}

/* `wanted` is optional. */
static void list_commands(GPtrArray *listing, JsonArray *entries, GHashTable *wanted,
                          GStrv environment) {
  /* A command is listed once for each of its outputs. */
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < json_array_get_length(entries); i++) {
    JsonObject *entry = json_array_get_object_element(entries, i);
    const char *command = json_object_get_string_member(entry, "command");
    if ((!wanted ||
         g_hash_table_contains(wanted, json_object_get_string_member(entry, "output"))) &&
        g_hash_table_add(seen, (gpointer)command))
      lts_listing_add(listing, json_object_get_string_member(entry, "directory"), environment,
                      command);
  }
}

gboolean lts_ninja_list_steps(LtsLinkSearch *search, const LtsUserCommand *ninja,
                              GPtrArray *listing, GError **error) {
  g_autoptr(GPtrArray) options = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  g_autoptr(GPtrArray) targets = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  if (!split_words(ninja->words, options, targets))
    return TRUE;
  g_autofree char *text =
      run_tool(search, ninja, options, "compdb", (const char *[]){"-x", NULL}, error);
  if (!text)
    return FALSE;
  g_autoptr(JsonNode) list = json_from_string(text, NULL);
  if (!list || !JSON_NODE_HOLDS_ARRAY(list))
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("%s: Ninja’s list of commands is not valid JSON, perhaps for a name that is "
                      "not UTF-8; remove the program and use “ltoscope record -- ninja”"),
                    ninja->directory);
  g_autofree char *graph = NULL;
  if (targets->len > 0 && !(graph = run_tool(search, ninja, options, "graph",
                                             (const char *const *)targets->pdata, error)))
    return FALSE;
  g_autoptr(GHashTable) wanted = graph ? list_nodes(graph) : NULL;
  list_commands(listing, json_node_get_array(list), wanted, ninja->environment);
  return TRUE;
}

gboolean lts_ninja_find_links(LtsLinkSearch *search, const LtsUserCommand *ninja, GError **error) {
  g_autoptr(GPtrArray) listing = lts_build_call_array_new();
  return lts_ninja_list_steps(search, ninja, listing, error) &&
         lts_listing_find_links(listing, search, error);
}
