/* A stage is made from paths alone, since the user's folders may have changed by now. So every
 * symbolic link in a path becomes a plain folder, and `link/..` leads elsewhere than it did. That
 * does no harm, as a file is put where its path leads, unless the path climbs out of the tree or
 * meets another file. */
#include "core/capture/snapshot/stage.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/shell.h"
#include "core/capture/command/arguments.h"

#include <errno.h>
#include <unistd.h>

static guint count_steps_above_root(const char *directory, const char *path) {
  if (!strstr(path, ".."))
    return 0;
  g_autofree char *whole = lts_path_resolve(directory, path);
  g_auto(GStrv) steps = g_strsplit(whole, "/", -1);
  int depth = 0;
  int lowest = 0;
  for (GStrv step = steps; *step; step++) {
    if (**step && !g_str_equal(*step, "."))
      depth += g_str_equal(*step, "..") ? -1 : 1;
    lowest = MIN(lowest, depth);
  }
  return (guint)-lowest;
}

/* No input may lead out of the stage, nor any option's value: lld may write there. */
static guint find_depth(const char *directory, GPtrArray *inputs, GArray *arguments) {
  guint depth = 0;
  for (guint i = 0; i < inputs->len; i++)
    depth = MAX(depth, count_steps_above_root(directory, ((LtsInput *)inputs->pdata[i])->path));
  for (const LtsArgument *argument = lts_arguments_begin(arguments); argument->word; argument++)
    if (argument->value && argument->role != LTS_ARGUMENT_FOLDER)
      depth = MAX(depth, count_steps_above_root(directory, argument->value));
  return depth;
}

/* A folder from which that many steps up stay below `name`. */
static char *dup_deep_folder(const LtsStage *stage, const char *name, guint depth) {
  GString *path = g_string_new(lts_scratch_get_path(stage->scratch));
  g_string_append_printf(path, "/%s", name);
  for (guint i = 0; i < depth; i++)
    g_string_append(path, "/_");
  return g_string_free(path, FALSE);
}

char *lts_stage_dup_place(const LtsStage *stage, const char *path) {
  return g_path_is_absolute(path) ? g_strconcat(stage->root, path, NULL)
                                  : g_strconcat(stage->directory, "/", path, NULL);
}

static gboolean make_parent(const char *place) {
  g_autofree char *folder = g_path_get_dirname(place);
  return g_mkdir_with_parents(folder, 0700) == 0;
}

/* The length of `path` up to its first `..` that follows a name; 0 if it has none. */
static gsize measure_to_turn(const char *path) {
  const char *turn = strstr(path + strspn(path, "./"), "/../");
  return turn ? (gsize)(turn - path) : 0;
}

/* Makes the folder before the turn a symbolic link again, to a place of its own. */
static gboolean divert(LtsStage *stage, const char *path, guint number, GError **error) {
  guint n_steps_up = 0;
  for (const char *step = strstr(path, "../"); step; step = strstr(step + 1, "../"))
    n_steps_up++;
  g_autofree char *name = g_strdup_printf("_%u", number);
  g_autofree char *target = dup_deep_folder(stage, name, n_steps_up);
  g_autofree char *before_turn = g_strndup(path, measure_to_turn(path));
  g_autofree char *place = lts_stage_dup_place(stage, before_turn);
  return (g_mkdir_with_parents(target, 0700) == 0 && make_parent(place) &&
          (symlink(target, place) == 0 || errno == EEXIST)) ||
         lts_fail_errno(error, place);
}

/* Returns the set of places to which the paths of different files lead. */
static GHashTable *find_shared_places(const char *directory, GPtrArray *inputs) {
  GHashTable *shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < inputs->len; i++) {
    LtsInput *input = inputs->pdata[i];
    char *place = g_canonicalize_filename(input->path, directory);
    const LtsInput *other = g_hash_table_lookup(owners, place);
    if (other && !lts_hash_equal(other->content, input->content))
      g_hash_table_add(shared, g_strdup(place));
    g_hash_table_insert(owners, place, input);
  }
  return shared;
}

static gboolean keep_files_apart(LtsStage *stage, const char *directory, GPtrArray *inputs,
                                 GError **error) {
  g_autoptr(GHashTable) shared = find_shared_places(directory, inputs);
  for (guint i = 0; g_hash_table_size(shared) > 0 && i < inputs->len; i++) {
    const char *path = ((const LtsInput *)inputs->pdata[i])->path;
    g_autofree char *place = g_canonicalize_filename(path, directory);
    if (measure_to_turn(path) && g_hash_table_contains(shared, place) &&
        !divert(stage, path, i, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean place_input(LtsStage *stage, const LtsInput *input, LtsCache *cache,
                            GError **error) {
  g_autofree char *place = lts_stage_dup_place(stage, input->path);
  g_autofree char *source = lts_cache_dup_file_path(cache, input->content);
  if (link(source, place) == 0 ||
      (errno == ENOENT && make_parent(place) && link(source, place) == 0))
    return TRUE;
  g_autoptr(GBytes) present = lts_file_map(place, NULL);
  if (present)
    return lts_hash_equal(lts_hash_bytes(present), input->content) ||
           lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("%s: only symbolic links tell this input from another; name it by a path "
                      "without “..”"),
                    input->path);
  /* Some file systems have no hard links, and all limit their number. */
  g_autoptr(GBytes) bytes = lts_input_load(input, cache, error);
  return bytes && (make_parent(place) || lts_fail_errno(error, place)) &&
         g_file_set_contents_full(place, g_bytes_get_data(bytes, NULL), (gssize)input->size,
                                  G_FILE_SET_CONTENTS_NONE, 0400, error);
}

static gboolean add_private_files(const LtsStage *stage, GError **error) {
  g_autofree char *library = lts_paths_dup_program("ltoscope-stage.so");
  g_autofree char *link = lts_stage_dup_place(stage, LTS_STAGE_LIBRARY);
  g_autofree char *journal = lts_stage_dup_place(stage, LTS_STAGE_JOURNAL);
  g_autofree char *guard = lts_stage_dup_place(stage, LTS_STAGE_GUARD);
  if (access(library, R_OK) != 0)
    return lts_fail_errno(error, library);
  if (!make_parent(link) || symlink(library, link) != 0)
    return lts_fail_errno(error, link);
  return g_file_set_contents_full(journal, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
         g_file_set_contents_full(guard, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

/* Relative paths keep the cache's own path from lld and from the loader, which would each take
 * some of its characters for syntax. */
static GStrv dup_variables(const char *directory) {
  g_autoptr(GString) root = g_string_new(".");
  for (const char *letter = directory; *letter; letter++)
    if (letter[0] == '/' && letter[1])
      g_string_append(root, "/..");
  char *variables[] = {g_strconcat("LD_PRELOAD=", root->str, LTS_STAGE_LIBRARY, NULL),
                       g_strconcat(LTS_STAGE_ROOT_VARIABLE "=", root->str, NULL),
                       g_strconcat("PWD=", directory, NULL), NULL};
  return g_memdup2((const void *)variables, sizeof variables);
}

LtsStage *lts_stage_new(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                        GError **error) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, error);
  g_autoptr(LtsStage) stage = g_new0(LtsStage, 1);
  if (!arguments || !(stage->scratch = lts_scratch_new(cache, error)))
    return NULL;
  /* Only in this form does the directory have as many steps in the stage as it shows. */
  g_autofree char *directory = g_canonicalize_filename(recipe->directory, "/");
  stage->root = dup_deep_folder(stage, "_", find_depth(directory, inputs, arguments));
  stage->directory = g_strconcat(stage->root, directory, NULL);
  stage->variables = dup_variables(directory);
  const char *output = lts_arguments_get_output(arguments);
  gboolean is_device = lts_stage_is_system_path(output) || g_str_equal(output, "-");
  stage->output_name = g_strdup(is_device ? LTS_STAGE_PRIVATE "/output" : output);
  stage->output = lts_stage_dup_place(stage, stage->output_name);

  gboolean is_made = (g_mkdir_with_parents(stage->directory, 0700) == 0 ||
                      lts_fail_errno(error, stage->directory)) &&
                     keep_files_apart(stage, directory, inputs, error);
  for (guint i = 0; is_made && i < inputs->len; i++)
    is_made = place_input(stage, inputs->pdata[i], cache, error);
  return is_made && add_private_files(stage, error) ? g_steal_pointer(&stage) : NULL;
}

static void end_lld(LtsStage *stage) {
  g_clear_pointer(&stage->lld, lts_process_free);
  lts_process_result_clear(&stage->result);
  g_clear_pointer(&stage->read, g_ptr_array_unref);
  g_clear_pointer(&stage->missed, g_ptr_array_unref);
  g_clear_pointer(&stage->written, g_ptr_array_unref);
}

void lts_stage_free(LtsStage *stage) {
  end_lld(stage);
  lts_scratch_free(stage->scratch);
  g_free(stage->root);
  g_free(stage->directory);
  g_free(stage->output_name);
  g_free(stage->output);
  g_strfreev(stage->variables);
  g_free(stage);
}

static GStrv dup_environment(const LtsStage *stage, LtsStageView view) {
  GStrv environment = g_environ_unsetenv(g_get_environ(), "LLD_REPRODUCE");
  for (GStrv variable = stage->variables; *variable; variable++) {
    g_auto(GStrv) halves = g_strsplit(*variable, "=", 2);
    environment = g_environ_setenv(environment, halves[0], halves[1], TRUE);
  }
  return view == LTS_STAGE_LIVE ? g_environ_setenv(environment, LTS_STAGE_LIVE_VARIABLE, "1", TRUE)
                                : g_environ_unsetenv(environment, LTS_STAGE_LIVE_VARIABLE);
}

gboolean lts_stage_start_lld(LtsStage *stage, const LtsConsent *consent, LtsStageView view,
                             GStrv words, const char *const *extra, GError **error) {
  if (!lts_consent_require(consent, error))
    return FALSE;
  end_lld(stage);
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, lld, "@" LTS_STAGE_GUARD, NULL);
  g_strv_builder_addv(builder, (const char **)words);
  g_strv_builder_add_many(builder, "-o", stage->output_name, NULL);
  g_strv_builder_addv(builder, (const char **)extra);
  g_autofree char *folder =
      g_strconcat(LTS_STAGE_OUTSIDE, lts_scratch_get_path(stage->scratch), NULL);
  g_auto(GStrv) command = lts_response_file_shorten(g_strv_builder_end(builder), folder, error);
  g_auto(GStrv) environment = dup_environment(stage, view);
  LtsProcessSpec spec = {(const char *const *)command, stage->directory,
                         (const char *const *)environment, .channel = TRUE};
  return command && (stage->lld = lts_process_start(&spec, error));
}

static GPtrArray *list_paths(GStrv entries, LtsFileUse use) {
  GPtrArray *paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (; *entries; entries++)
    if (**entries == (char)use && !g_str_has_prefix(*entries + 1, LTS_STAGE_PRIVATE "/"))
      g_ptr_array_add(paths, g_strdup(*entries + 1));
  return paths;
}

gboolean lts_stage_wait(LtsStage *stage, const char *what, GCancellable *cancellable,
                        GError **error) {
  g_autofree char *journal = lts_stage_dup_place(stage, LTS_STAGE_JOURNAL);
  g_autofree char *text = NULL;
  gsize size;
  if (!lts_process_wait(stage->lld, &stage->result, cancellable, error) ||
      !lts_process_check(&stage->result, what, error) ||
      !g_file_get_contents(journal, &text, &size, error))
    return FALSE;
  g_auto(GStrv) entries = lts_words_unpack(text, size);
  stage->read = list_paths(entries, LTS_FILE_READ);
  stage->missed = list_paths(entries, LTS_FILE_MISSED);
  stage->written = list_paths(entries, LTS_FILE_WRITTEN);
  return TRUE;
}
