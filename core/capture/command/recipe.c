#include "core/capture/command/recipe.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/command/arguments.h"
#include <string.h>
#include <unistd.h>

static void free_kept_file(gpointer data) {
  LtsKeptFile *file = data;
  g_free(file->path);
  g_bytes_unref(file->content);
  g_free(file);
}

LtsRecipe *lts_recipe_new(void) {
  LtsRecipe *recipe = g_new0(LtsRecipe, 1);
  recipe->kept = g_ptr_array_new_with_free_func(free_kept_file);
  return recipe;
}

void lts_recipe_keep(LtsRecipe *recipe, const char *path, GBytes *content) {
  LtsKeptFile file = {g_strdup(path), g_bytes_ref(content)};
  g_ptr_array_add(recipe->kept, g_memdup2(&file, sizeof file));
}

LtsRecipe *lts_recipe_extend(const LtsRecipe *recipe, GStrv options) {
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  g_strv_builder_addv(arguments, (const char **)recipe->arguments);
  if (options)
    g_strv_builder_addv(arguments, (const char **)options);
  LtsRecipe copy = {g_strdup(recipe->directory),      g_strv_builder_end(arguments),
                    g_strdupv(recipe->written),       g_strdup(recipe->linker),
                    g_strdup(recipe->linker_version), g_strdup(recipe->command_directory),
                    g_strdupv(recipe->command),       g_strdup(recipe->owner),
                    g_strdupv(recipe->driver),        g_strdup(recipe->compile_level),
                    g_ptr_array_ref(recipe->kept)};
  return g_memdup2(&copy, sizeof copy);
}

void lts_recipe_free(LtsRecipe *recipe) {
  g_free(recipe->directory);
  g_strfreev(recipe->arguments);
  g_strfreev(recipe->written);
  g_free(recipe->linker);
  g_free(recipe->linker_version);
  g_free(recipe->command_directory);
  g_strfreev(recipe->command);
  g_free(recipe->owner);
  g_strfreev(recipe->driver);
  g_free(recipe->compile_level);
  g_ptr_array_unref(recipe->kept);
  g_free(recipe);
}

GPtrArray *lts_recipe_array_new(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)lts_recipe_free);
}

char *lts_recipe_dup_output(const LtsRecipe *recipe) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, NULL);
  return g_canonicalize_filename(arguments ? lts_arguments_get_output(arguments) : "",
                                 recipe->directory);
}

void lts_recipe_hash_link(const LtsRecipe *recipe, LtsHasher *hasher) {
  lts_hasher_add_text(hasher, recipe->directory);
  for (GStrv word = recipe->arguments; *word; word++)
    lts_hasher_add_text(hasher, *word);
  lts_hasher_add_text(hasher, NULL);
}

struct LtsConsent {
  char unused;
};

/* The machine's identifier is confidential, so only a digest goes into a workspace. It is also
 * what keeps a stranger from writing a workspace that passes for one's own. */
char *lts_consent_dup_own_name(void) {
  g_autofree char *machine = NULL;
  g_file_get_contents("/etc/machine-id", &machine, NULL, NULL);
  g_autofree char *identity = g_strdup_printf("ltoscope %u %s", getuid(), machine ? machine : "");
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
  return g_strdup_printf("%s@%s (%.16s)", g_get_user_name(), g_get_host_name(), digest);
}

const LtsConsent *lts_consent_get(const char *owner) {
  static const LtsConsent consent;
  g_autofree char *own = lts_consent_dup_own_name();
  return g_strcmp0(owner, own) == 0 ? &consent : NULL;
}

gboolean lts_consent_require(const LtsConsent *consent, GError **error) {
  return consent || lts_fail(error, LTS_ERROR_UNTRUSTED,
                             _("this link was recorded by another user or on another machine, and "
                               "can run any code; pass --trust if you trust it"));
}

/* A folder and its counterpart, without a slash at the end: the root is "". */
typedef struct {
  char from[PATH_MAX];
  char to[PATH_MAX];
} Pair;

typedef struct {
  Pair project; /* The smallest folder that holds the workspace, the command and the link. */
  Pair outer;   /* The largest that may have come along, to judge by the folders' names. */
} Move;

/* What follows `folder` in `path`; NULL if the path is not in it. */
static const char *get_rest(const char *path, const char *folder) {
  const char *rest = g_str_has_prefix(path, folder) ? path + strlen(folder) : NULL;
  return rest && (*rest == '/' || *rest == '\0') ? rest : NULL;
}

/* Goes to the two parents, if the folders have one name. */
static gboolean step_up(Pair *pair) {
  char *from = strrchr(pair->from, '/');
  char *to = strrchr(pair->to, '/');
  if (!from || !to || !g_str_equal(from, to))
    return FALSE;
  *from = *to = '\0';
  return TRUE;
}

/* A workspace can also be taken somewhere alone. The two folders then share nothing else. */
static gboolean is_same_project(const Pair *pair) {
  g_auto(GStrv) names = lts_folder_list(pair->from, NULL);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *counterpart = g_strconcat(pair->to, "/", *name, NULL);
    if (!strstr(*name, ".ltoscope") && g_file_test(counterpart, G_FILE_TEST_EXISTS))
      return TRUE;
  }
  return *pair->from && (!names || !*names);
}

static gboolean find_move(Move *move, const LtsRecipe *recipe, const char *before,
                          const char *now) {
  if (g_str_equal(before, now) || g_strlcpy(move->project.from, before, PATH_MAX) >= PATH_MAX ||
      g_strlcpy(move->project.to, now, PATH_MAX) >= PATH_MAX)
    return FALSE;
  while (!get_rest(recipe->directory, move->project.from) ||
         !get_rest(recipe->command_directory, move->project.from))
    if (!step_up(&move->project))
      return FALSE;
  move->outer = move->project;
  while (step_up(&move->outer))
    continue;
  return is_same_project(&move->project);
}

/* NULL if the path stays. */
static char *dup_moved_path(const Move *move, const char *path) {
  const char *rest = get_rest(path, move->project.from);
  if (rest)
    return g_strconcat(move->project.to, rest, NULL);
  rest = get_rest(path, move->outer.from);
  g_autofree char *moved = rest ? g_strconcat(move->outer.to, rest, NULL) : NULL;
  return moved && g_file_test(moved, G_FILE_TEST_EXISTS) ? g_steal_pointer(&moved) : NULL;
}

/* A word's path begins at its first slash, as in `-L/a` and `--script=/a`. */
static void move_word(const Move *move, char **word) {
  const char *path = *word ? strchr(*word, '/') : NULL;
  if (!path || (path > *word && !strchr("-@", **word)))
    return;
  g_autofree char *moved = dup_moved_path(move, path);
  /* The build may have reached its project through a symbolic link. */
  g_autofree char *physical = moved ? NULL : lts_path_dup_physical(path);
  if (!moved && !(moved = dup_moved_path(move, physical)))
    return;
  g_autofree char *old = *word;
  *word = g_strdup_printf("%.*s%s", (int)(path - old), old, moved);
}

static void move_words(const Move *move, GStrv words) {
  for (; words && *words; words++)
    move_word(move, words);
}

/* Where nothing says so, it is the command's folder, if that is gone or has such a workspace. */
static const char *find_recorded_folder(const LtsRecipe *recipe, const char *workspace) {
  g_autofree char *name = g_path_get_basename(workspace);
  g_autofree char *original = g_build_filename(recipe->command_directory, name, NULL);
  return g_file_test(original, G_FILE_TEST_EXISTS) ||
                 !g_file_test(recipe->command_directory, G_FILE_TEST_EXISTS)
             ? recipe->command_directory
             : NULL;
}

/* The recorded words stay if a response file is gone, or now belongs to another link. */
static gboolean read_response_files(LtsRecipe *recipe, GError **error) {
  if (!recipe->written || !*recipe->written)
    return TRUE;
  gboolean is_whole;
  g_auto(GStrv) words = lts_response_files_expand((const char *const *)recipe->written,
                                                  recipe->directory, &is_whole, error);
  if (!words)
    return FALSE;
  g_autofree char *output = lts_recipe_dup_output(recipe);
  g_autofree char *output_now =
      lts_recipe_dup_output(&(LtsRecipe){.directory = recipe->directory, .arguments = words});
  if (is_whole && g_str_equal(output, output_now)) {
    g_strfreev(recipe->arguments);
    recipe->arguments = g_steal_pointer(&words);
  }
  return TRUE;
}

/* A workspace that is moved or copied with its project belongs to the project in its new place. */
gboolean lts_recipe_relocate(LtsRecipe *recipe, const char *recorded_in, const char *workspace,
                             GError **error) {
  g_autofree char *physical = lts_path_dup_physical(workspace);
  g_autofree char *folder = g_path_get_dirname(physical);
  const char *before = recorded_in ? recorded_in : find_recorded_folder(recipe, physical);
  Move move;
  if (!before || !recipe->command_directory || !find_move(&move, recipe, before, folder))
    return read_response_files(recipe, error);
  move_word(&move, &recipe->directory);
  move_word(&move, &recipe->command_directory);
  move_words(&move, recipe->written);
  move_words(&move, recipe->driver);
  move_words(&move, recipe->arguments);
  for (guint i = 0; i < recipe->kept->len; i++)
    move_word(&move, &((LtsKeptFile *)recipe->kept->pdata[i])->path);
  return read_response_files(recipe, error);
}
