/* Ninja lists its commands, but only the compiler driver knows the linker's arguments. So each
 * link command is run with its linker spared, and without the steps before and after it. */
#include "core/capture/ninja.h"

#include "core/base/i18n.h"
#include "core/base/json.h"
#include "core/base/process.h"
#include "core/capture/build-system.h"
#include "core/capture/driver.h"
#include "core/capture/watch.h"

typedef struct {
  const char *folder;
  const char *target;
  LtsCache *cache;
  GPtrArray *links;
  GError *why_not;
  const char *compile_level;
  GCancellable *cancellable;
} Search;

char *lts_ninja_dup_folder(const LtsUserCommand *command) {
  g_autofree char *program = g_path_get_basename(command->words[0]);
  if (!g_strv_contains((const char *[]){"ninja", "cmake", "meson", NULL}, program))
    return NULL;
  const char *relative = ".";
  for (const char *const *word = command->words + 1; *word; word++) {
    if ((g_str_equal(*word, "-C") || g_str_equal(*word, "--build")) && word[1])
      relative = word[1];
    else if (g_str_has_prefix(*word, "-C"))
      relative = *word + 2;
  }
  g_autofree char *folder = g_canonicalize_filename(relative, command->directory);
  g_autofree char *manifest = g_build_filename(folder, "build.ninja", NULL);
  return g_file_test(manifest, G_FILE_TEST_EXISTS) ? g_steal_pointer(&folder) : NULL;
}

static gboolean is_link(const char *const *words) {
  for (const char *const *word = words; *word; word++)
    if (g_strv_contains((const char *[]){"-S", "-E", "-M", "-MM", "-MF", "-fsyntax-only", ";", "|",
                                         "||", ">", NULL},
                        *word))
      return FALSE;
  return lts_driver_is_command(words);
}

/* A driver's arguments name the output and the objects as the linker's do. */
static gboolean is_wanted(const Search *search, const LtsUserCommand *command) {
  LtsRecipe link = {.directory = (char *)command->directory,
                    .arguments = (GStrv)command->words + 1};
  return !search->target ||
         lts_build_system_match_target(&link, search->folder, search->target) != LTS_MATCH_NONE;
}

static void try_link(Search *search, const LtsUserCommand *command) {
  LtsRecordRequest request = {.command = *command, .skip_link = TRUE};
  g_autoptr(GError) why_not = NULL;
  g_autoptr(GError) failure = NULL;
  if (!lts_watch_command(&request, search->cache, search->links, &why_not, search->cancellable,
                         &failure))
    lts_fail(&why_not, LTS_ERROR_INPUT, _("%s: a link cannot run yet; build the folder first. %s"),
             search->folder, failure->message);
  if (why_not && !search->why_not)
    search->why_not = g_steal_pointer(&why_not);
}

/* The link belongs to the folder's build, not to the step that we ran. */
static void adopt_link(const Search *search, LtsRecipe *recipe) {
  g_strfreev(recipe->command);
  recipe->command = g_strdupv((char *[]){"ninja", NULL});
  g_free(recipe->command_directory);
  recipe->command_directory = g_strdup(search->folder);
  g_free(recipe->compile_level);
  recipe->compile_level = g_strdup(search->compile_level);
}

static void note_compile_level(Search *search, const char *const *words) {
  static const char *const levels[] = {LTS_COMPILE_LEVELS};
  const char *level = NULL;
  gboolean for_lto = FALSE;
  for (; *words; words++) {
    for_lto |= g_str_has_prefix(*words, "-flto");
    level = g_str_has_prefix(*words, "-O") ? *words + 2 : level;
  }
  for (gsize i = 0; for_lto && i < G_N_ELEMENTS(levels) && search->compile_level != levels[i];
       i++) {
    if (g_strcmp0(level, levels[i]) == 0) {
      search->compile_level = levels[i];
      return;
    }
  }
}

/* CMake writes a link as `: && cd FOLDER && DRIVER … && :`. */
static void try_steps(Search *search, const char *text) {
  g_auto(GStrv) words = NULL;
  if (!g_shell_parse_argv(text, NULL, &words, NULL))
    return;
  g_autofree char *directory = g_strdup(search->folder);
  for (GStrv word = words; *word; word += *word != NULL) {
    g_autoptr(GPtrArray) step = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (; *word && !g_str_equal(*word, "&&"); word++)
      g_ptr_array_add(step, *word);
    LtsUserCommand command = {(const char *const *)step->pdata, directory, .quiet = TRUE};
    if (step->len == 2 && g_str_equal(command.words[0], "cd")) {
      g_autofree char *previous = directory;
      directory = g_canonicalize_filename(command.words[1], previous);
    } else if (g_strv_contains(command.words, "-c")) {
      note_compile_level(search, command.words);
    } else if (is_link(command.words) && is_wanted(search, &command)) {
      try_link(search, &command);
    }
  }
}

static void try_commands(Search *search, JsonArray *entries) {
  /* A command is listed once for each of its outputs. */
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < json_array_get_length(entries); i++) {
    JsonObject *entry = json_array_get_object_element(entries, i);
    const char *text = json_object_get_string_member(entry, "command");
    if (g_hash_table_add(seen, (gpointer)text) && !g_cancellable_is_cancelled(search->cancellable))
      try_steps(search, text);
  }
}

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

gboolean lts_ninja_find_links(const char *folder, const char *target, LtsCache *cache,
                              GPtrArray *links, GError **why_not, GCancellable *cancellable,
                              GError **error) {
  g_autoptr(JsonNode) list = list_commands(folder, cancellable, error);
  if (!list)
    return FALSE;
  Search search = {.folder = folder,
                   .target = target,
                   .cache = cache,
                   .links = links,
                   .cancellable = cancellable};
  guint first = links->len;
  try_commands(&search, json_node_get_array(list));
  /* If the target names nothing, the user is to be shown what there is. */
  if (target && links->len == 0 && !search.why_not) {
    search.target = NULL;
    try_commands(&search, json_node_get_array(list));
  }
  for (guint i = first; i < links->len; i++)
    adopt_link(&search, links->pdata[i]);
  if (search.why_not)
    g_propagate_error(why_not, search.why_not);
  return !g_cancellable_set_error_if_cancelled(cancellable, error);
}
