/* rustc deletes a program's objects after the link, so its crate has to be compiled again. Cargo
 * links `deps/NAME-HASH`, and gives the user a hard link to it, or a copy. With the first removed,
 * Cargo builds that crate alone, and the user's program is there all the while. */
#include "core/capture/builds/builds.h"

#include "core/base/files.h"
#include "core/base/process.h"
#include "core/capture/command/build-system.h"

#include <json-glib/json-glib.h>
#include <string.h>
#include <unistd.h>

/* `line` is one of Cargo's messages. A library is a program if C code can load it. */
static void add_programs(const char *line, GPtrArray *programs) {
  g_autoptr(JsonNode) root = json_from_string(line, NULL);
  g_autoptr(JsonNode) kinds = root ? json_path_query("$.target.kind[*]", root, NULL) : NULL;
  g_autoptr(JsonNode) files = root ? json_path_query("$.filenames[*]", root, NULL) : NULL;
  gboolean is_linked = FALSE;
  for (guint i = 0; kinds && i < json_array_get_length(json_node_get_array(kinds)); i++)
    is_linked |= g_strv_contains((const char *[]){"bin", "example", "cdylib", NULL},
                                 json_array_get_string_element(json_node_get_array(kinds), i));
  for (guint i = 0; is_linked && i < json_array_get_length(json_node_get_array(files)); i++) {
    const char *path = json_array_get_string_element(json_node_get_array(files), i);
    if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
      g_ptr_array_add(programs, g_strdup(path));
  }
}

/* Cargo's own options, and those of `build` that `metadata` takes too. Each has a value. */
static gboolean is_shared_option(const char *word) {
  return g_regex_match_simple("^(--color|--config|--manifest-path|-C|-Z)", word, G_REGEX_RAW, 0);
}

/* How many words an option with a value takes. */
static guint measure_option(const char *const *word) {
  gboolean is_joined = (*word)[1] == '-' ? strchr(*word, '=') != NULL : (*word)[2] != '\0';
  return is_joined || !word[1] ? 1 : 2;
}

static const char *const *find_subcommand(const char *const *words) {
  for (words++; *words && (**words == '+' || **words == '-');)
    words += is_shared_option(*words) ? measure_option(words) : 1;
  return words;
}

/* The command that only builds, with `format` in place of its own; NULL for another subcommand,
 * which would do its work three times. */
static GStrv dup_build_command(const char *const *words, const char *format) {
  const char *const *subcommand = find_subcommand(words);
  if (!*subcommand ||
      !g_strv_contains((const char *[]){"build", "b", "rustc", "run", "r", NULL}, *subcommand))
    return NULL;
  gboolean runs = g_strv_contains((const char *[]){"run", "r", NULL}, *subcommand);
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  while (*words && !(runs && g_str_equal(*words, "--"))) {
    gboolean is_format = g_str_has_prefix(*words, "--message-format");
    if (words == subcommand)
      g_strv_builder_add_many(command, runs ? "build" : *words, format, NULL);
    else if (!is_format)
      g_strv_builder_add(command, *words);
    words += is_format ? measure_option(words) : 1;
  }
  return g_strv_builder_end(command);
}

/* Where Cargo keeps what is not for the user. NULL from a Cargo that has no such setting. */
static char *dup_build_directory(const LtsLinkSearch *search, const LtsUserCommand *cargo) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  const char *const *word = cargo->words;
  const char *const *subcommand = find_subcommand(word);
  for (; word < subcommand; word++)
    g_strv_builder_add(builder, *word);
  g_strv_builder_add_many(builder, "metadata", "--no-deps", "--format-version=1", NULL);
  for (; *word && !g_str_equal(*word, "--"); word++)
    if (is_shared_option(*word))
      g_strv_builder_add_many(builder, *word, measure_option(word) == 2 ? word[1] : NULL, NULL);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_auto(LtsProcessResult) result = {0};
  g_autoptr(JsonNode) root = lts_link_search_ask(search, cargo, command, &result, NULL)
                                 ? json_from_string(result.output->str, NULL)
                                 : NULL;
  return root && JSON_NODE_HOLDS_OBJECT(root)
             ? g_strdup(json_object_get_string_member_with_default(json_node_get_object(root),
                                                                   "build_directory", NULL))
             : NULL;
}

/* An example is linked in its own folder, and not in deps/. */
static gboolean remove_original_near(const char *program, const char *folder) {
  g_autofree char *originals =
      g_build_filename(folder, g_str_has_suffix(folder, "/examples") ? NULL : "deps", NULL);
  g_autoptr(GBytes) bytes = lts_file_map(program, NULL);
  g_auto(GStrv) names = lts_folder_list(originals, NULL);
  gboolean removed = FALSE;
  for (GStrv name = names; bytes && name && *name; name++) {
    g_autofree char *path = g_build_filename(originals, *name, NULL);
    g_autoptr(GBytes) other = g_str_equal(path, program) ? NULL : lts_file_map(path, NULL);
    removed |= other && g_bytes_equal(bytes, other) && unlink(path) == 0;
  }
  return removed;
}

/* A build directory has the same [TARGET/]PROFILE[/examples] below it as the program has above. */
static gboolean remove_original(const char *program, const char *build_directory) {
  g_autofree char *folder = g_path_get_dirname(program);
  gboolean removed = remove_original_near(program, folder);
  for (const char *tail = folder; build_directory && !removed && tail;
       tail = strchr(tail + 1, '/')) {
    g_autofree char *counterpart = g_strconcat(build_directory, tail, NULL);
    removed = remove_original_near(program, counterpart);
  }
  return removed;
}

/* Says whether Cargo now has something to do. */
static gboolean outdate(const LtsLinkSearch *search, GPtrArray *programs,
                        const char *build_directory, const char *target) {
  const char *directory = search->request->command.directory;
  gboolean removed = FALSE;
  for (guint i = 0; i < programs->len; i++) {
    LtsRecipe link = {.directory = (char *)directory,
                      .arguments = (char *[]){"-o", programs->pdata[i], NULL}};
    if (!target || lts_build_system_match_target(&link, directory, target) != LTS_MATCH_NONE)
      removed |= remove_original(programs->pdata[i], build_directory);
  }
  return removed;
}

gboolean lts_cargo_find_links(LtsLinkSearch *search, const LtsUserCommand *cargo, GError **error) {
  g_auto(GStrv) command = dup_build_command(cargo->words, "--message-format=human");
  if (!command)
    return TRUE;
  g_auto(GStrv) listing = dup_build_command(cargo->words, "--message-format=json");
  g_auto(LtsProcessResult) result = {0};
  if (!lts_link_search_ask(search, cargo, listing, &result, error))
    return FALSE;
  g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func(g_free);
  for (char *rest = result.output->str; rest;)
    add_programs(strsep(&rest, "\n"), programs);

  g_autofree char *build_directory = dup_build_directory(search, cargo);
  /* If the target names nothing, the user is to be shown what there is. */
  gboolean has_work = outdate(search, programs, build_directory, search->request->target) ||
                      (search->links->len == 0 && outdate(search, programs, build_directory, NULL));
  return !has_work || lts_link_search_rebuild(search, cargo, command, error);
}
