/* lld reads the user's own files to resolve, because only it knows which files those are. They are
 * copied before it starts and looked at again when it ends; if one has moved, it starts over.
 *
 * If the files that it read last time have the outlines that they had in some earlier snapshot, and
 * none has appeared where it searched in vain, it would read the same files and say the same, so
 * the cache answers in its place. */
#include "core/capture/snapshot/snapshot.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/snapshot/link-failure.h"
#include "core/capture/snapshot/linked-files.h"
#include "core/capture/snapshot/resolution.h"
#include "core/capture/snapshot/search.h"
#include "core/capture/snapshot/survey.h"

#include <string.h>
#include <sys/stat.h>

enum {
  MAX_ATTEMPTS = 10
};

typedef struct {
  const LtsRecipe *recipe;
  GArray *arguments;
  LtsCache *cache;
  LtsStatCache *stats;
  GCancellable *cancellable;
} Session;

static LtsHasher *start_key(const char *purpose, const LtsRecipe *recipe) {
  LtsHasher *hasher = lts_hasher_new(purpose);
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  struct stat status = {0};
  stat(lld, &status);
  lts_hasher_add_number(hasher, (guint64)status.st_size);
  lts_hasher_add_number(hasher, (guint64)status.st_mtime);
  lts_recipe_hash_link(recipe, hasher);
  return hasher;
}

static LtsHash compute_key(const LtsRecipe *recipe, GPtrArray *inputs) {
  LtsHasher *hasher = start_key("snapshot 1", recipe);
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    lts_hasher_add_text(hasher, input->path);
    lts_hasher_add_hash(hasher, input->content);
  }
  return lts_hasher_finish(hasher);
}

static LtsHash compute_note_key(const Session *session, GPtrArray *inputs) {
  LtsHasher *hasher = start_key("linked files 2", session->recipe);
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    lts_hasher_add_text(hasher, input->path);
    lts_hasher_add_hash(hasher, lts_stat_cache_get_outline(session->stats, input));
  }
  return lts_hasher_finish(hasher);
}

static gboolean save_note(const Session *session, LtsHash key, const LtsSnapshot *snapshot,
                          GPtrArray *missed, GError **error) {
  g_autoptr(GBytes) note = lts_linked_files_pack(snapshot->files, snapshot->key, missed);
  return lts_cache_save_note(session->cache, key, note, error);
}

/* Takes `inputs`. */
static LtsSnapshot *start_snapshot(const Session *session, GPtrArray *inputs) {
  LtsSnapshot *snapshot = g_new0(LtsSnapshot, 1);
  snapshot->inputs = inputs;
  snapshot->key = compute_key(session->recipe, inputs);
  return snapshot;
}

/* A new library in an earlier folder changes a link as surely as an edit does. */
static gboolean has_appeared(const Session *session, GPtrArray *missed) {
  for (guint i = 0; i < missed->len; i++)
    if (lts_stat_cache_has_file(session->stats, missed->pdata[i]))
      return TRUE;
  return FALSE;
}

static LtsSnapshot *recall(const Session *session) {
  GPtrArray *inputs =
      lts_stat_cache_copy(session->stats, lts_stat_cache_get_saved_paths(session->stats), NULL);
  if (!inputs)
    return NULL;
  g_autoptr(LtsSnapshot) snapshot = start_snapshot(session, inputs);
  LtsHash key = compute_note_key(session, inputs);
  g_autoptr(GBytes) note = lts_cache_load_note(session->cache, key);
  if (!note)
    return NULL;
  LtsHash earlier_key;
  g_autoptr(GPtrArray) missed = g_ptr_array_new();
  snapshot->files = lts_linked_files_unpack(note, &earlier_key, missed);
  if (has_appeared(session, missed))
    return NULL;
  if (lts_hash_equal(earlier_key, snapshot->key))
    return g_steal_pointer(&snapshot);
  g_autoptr(GPtrArray) earlier = snapshot->files;
  snapshot->files = lts_linked_files_relocate(earlier, inputs, session->cache, NULL);
  return snapshot->files && save_note(session, key, snapshot, missed, NULL)
             ? g_steal_pointer(&snapshot)
             : NULL;
}

/* Those of the recipe's kept files that are still gone. */
static GPtrArray *copy_kept_files(const Session *session, GError **error) {
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  for (guint i = 0; i < session->recipe->kept->len; i++) {
    const LtsKeptFile *file = session->recipe->kept->pdata[i];
    g_autofree char *place = lts_path_resolve(session->recipe->directory, file->path);
    if (!g_file_test(place, G_FILE_TEST_EXISTS))
      g_ptr_array_add(paths, file->path);
  }
  return lts_stat_cache_copy(session->stats, paths, error);
}

/* lld stops before it reads these. */
static void add_files_of_options(const Session *session, LtsResolved *resolved) {
  for (guint i = 0; i < session->arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(session->arguments, LtsArgument, i);
    const char *path = lts_argument_get_path(argument);
    if (path && argument->role != LTS_ARGUMENT_INPUT && argument->role != LTS_ARGUMENT_SCRIPT)
      g_ptr_array_add(lts_stat_cache_has_file(session->stats, path) ? resolved->paths
                                                                    : resolved->missed,
                      g_strdup(path));
  }
}

static gboolean check_paths(const Session *session, GError **error) {
  for (guint i = 0; i < session->arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(session->arguments, LtsArgument, i);
    if (argument->role != LTS_ARGUMENT_INPUT && argument->role != LTS_ARGUMENT_FILE)
      continue;
    if (strchr(argument->value, '\n'))
      return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                      _("%s: lld cannot report on a file with a line break in its name; rename it"),
                      argument->value);
    if (!lts_stat_cache_has_file(session->stats, argument->value))
      return lts_input_fail_missing(session->recipe->directory, argument->value, error);
  }
  return TRUE;
}

/* Sets no error if the files did not hold still: lld may have met one that was half written. */
static void explain_failure(const Session *session, GPtrArray *named, const GError *failure,
                            GError **error) {
  g_autoptr(GPtrArray) inputs = lts_stat_cache_copy(session->stats, named, NULL);
  if (!inputs || !lts_stat_cache_is_steady(session->stats))
    return;
  g_propagate_error(error, g_error_copy(failure));
  lts_link_failure_explain(session->recipe, inputs, session->cache, error);
}

static LtsSnapshot *finish_snapshot(const Session *session, GPtrArray *inputs,
                                    const LtsResolved *resolved, GError **error) {
  g_autoptr(LtsSnapshot) snapshot = start_snapshot(session, g_ptr_array_ref(inputs));
  snapshot->linker = resolved->usage;
  snapshot->files = lts_linked_files_locate(resolved->resolution, inputs, session->cache, error);
  if (!snapshot->files)
    return NULL;
  if (snapshot->files->len == 0) {
    g_auto(LtsSurvey) survey = {0};
    for (guint i = 0; i < inputs->len; i++)
      lts_survey_add_input(&survey, inputs->pdata[i], session->cache);
    lts_survey_fail_no_bitcode(&survey, session->recipe, error);
    return NULL;
  }
  if (!save_note(session, compute_note_key(session, inputs), snapshot, resolved->missed, error))
    return NULL;
  return g_steal_pointer(&snapshot);
}

/* Returns NULL and no error if the files did not hold still. */
static LtsSnapshot *try_to_resolve(const Session *session, GError **error) {
  g_autoptr(GPtrArray) named = lts_search_named_files(session->arguments, session->stats);
  g_autoptr(GPtrArray) before = lts_stat_cache_copy(session->stats, named, error);
  g_autoptr(GPtrArray) kept = before ? copy_kept_files(session, error) : NULL;
  if (!kept || !check_paths(session, error))
    return NULL;

  lts_stat_cache_begin_watch(session->stats);
  g_auto(LtsResolved) resolved = {0};
  g_autoptr(GError) failure = NULL;
  if (!lts_resolve(session->recipe, kept, session->cache, &resolved, session->cancellable,
                   &failure)) {
    explain_failure(session, named, failure, error);
    return NULL;
  }
  add_files_of_options(session, &resolved);
  g_autoptr(GPtrArray) inputs = lts_stat_cache_copy(session->stats, resolved.paths, error);
  if (!inputs || !lts_stat_cache_is_steady(session->stats) ||
      has_appeared(session, resolved.missed))
    return NULL;
  return finish_snapshot(session, inputs, &resolved, error);
}

static LtsSnapshot *resolve(const Session *session, GError **error) {
  g_autoptr(GError) failure = NULL;
  for (guint attempt = 0; attempt < MAX_ATTEMPTS && !failure; attempt++) {
    LtsSnapshot *snapshot = try_to_resolve(session, &failure);
    if (snapshot)
      return snapshot;
  }
  if (failure)
    g_propagate_error(error, g_steal_pointer(&failure));
  else
    lts_fail(error, LTS_ERROR_INPUT,
             _("the inputs of the link keep changing; let the build that writes them finish, and "
               "try again"));
  return NULL;
}

gboolean lts_snapshot_add_late_inputs(const LtsRecipe *recipe, GPtrArray *inputs, GPtrArray *paths,
                                      LtsCache *cache, GError **error) {
  g_autoptr(LtsStatCache) stats = lts_stat_cache_open("late inputs", recipe, cache);
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  GPtrArray *earlier = lts_stat_cache_get_saved_paths(stats);
  for (guint i = 0; i < earlier->len; i++)
    if (lts_stat_cache_has_file(stats, earlier->pdata[i]))
      g_ptr_array_add(all, earlier->pdata[i]);
  if (paths)
    g_ptr_array_extend(all, paths, NULL, NULL);
  if (all->len == 0)
    return TRUE;
  g_autoptr(GPtrArray) late = lts_stat_cache_copy(stats, all, error);
  g_autoptr(GHashTable) known = lts_input_array_index(inputs);
  for (guint i = 0; late && i < late->len; i++)
    if (!g_hash_table_contains(known, ((const LtsInput *)late->pdata[i])->path))
      lts_input_array_add(inputs, late->pdata[i]);
  return late && lts_stat_cache_save(stats, late, error);
}

LtsSnapshot *lts_snapshot_take(const LtsRecipe *recipe, LtsCache *cache, GCancellable *cancellable,
                               GError **error) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, error);
  if (!arguments || !lts_consent_require(lts_consent_get(recipe->owner), error))
    return NULL;
  g_autoptr(LtsStatCache) stats = lts_stat_cache_open(LTS_RESOLVED_INPUTS, recipe, cache);
  Session session = {recipe, arguments, cache, stats, cancellable};
  g_autoptr(LtsSnapshot) snapshot = recall(&session);
  if (!snapshot)
    snapshot = resolve(&session, error);
  if (!snapshot || !lts_stat_cache_save(stats, snapshot->inputs, error))
    return NULL;
  guint n_resolved = snapshot->inputs->len;
  if (!lts_snapshot_add_late_inputs(recipe, snapshot->inputs, NULL, cache, error))
    return NULL;
  if (snapshot->inputs->len > n_resolved)
    snapshot->key = compute_key(recipe, snapshot->inputs);
  return g_steal_pointer(&snapshot);
}

gboolean lts_snapshot_is_current(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache) {
  g_autoptr(LtsStatCache) stats = lts_stat_cache_open(LTS_RESOLVED_INPUTS, recipe, cache);
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  for (guint i = 0; i < inputs->len; i++)
    g_ptr_array_add(paths, ((LtsInput *)inputs->pdata[i])->path);
  g_autoptr(GPtrArray) now = lts_stat_cache_copy(stats, paths, NULL);
  return now && lts_hash_equal(compute_key(recipe, now), compute_key(recipe, inputs));
}

void lts_snapshot_free(LtsSnapshot *snapshot) {
  g_clear_pointer(&snapshot->inputs, g_ptr_array_unref);
  g_clear_pointer(&snapshot->files, g_ptr_array_unref);
  g_free(snapshot);
}
