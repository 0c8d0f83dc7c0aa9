/* lld reads the user's own files to resolve, because only it knows which files those are. They are
 * copied before it starts and looked at again when it ends; if one has moved, it starts over.
 *
 * If the files that it read last time have the outlines that they had in some earlier snapshot, and
 * none has appeared where it searched in vain, it would read the same files and say the same, so
 * the cache answers in its place. */
#include "core/capture/snapshot/snapshot.h"

#include "core/base/codec.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/snapshot/linked-files.h"
#include "core/capture/snapshot/stat-cache.h"
#include "core/capture/snapshot/survey.h"

#include <string.h>
#include <sys/stat.h>

#define MAX_ATTEMPTS 10

typedef struct {
  const LtsRecipe *recipe;
  GArray *arguments;
  LtsCache *cache;
  LtsStatCache *stats;
  GCancellable *cancellable;
} Session;

/* What the cache notes of a resolution. */
typedef struct {
  LtsHash key;               /* Of the snapshot in which the files were located. */
  const char *const *missed; /* The paths that lld looked for in vain. */
  GArray *files;
} Note;

static const LtsSchema file_schema =
    LTS_SCHEMA(LtsLinkedFile, LTS_MEMBER(LtsLinkedFile, name), LTS_MEMBER(LtsLinkedFile, link_name),
               LTS_MEMBER(LtsLinkedFile, bitcode), LTS_MEMBER(LtsLinkedFile, resolution));
static const LtsSchema note_schema =
    LTS_SCHEMA(Note, LTS_MEMBER(Note, key), LTS_MEMBER(Note, missed),
               LTS_MEMBER_ARRAY(Note, files, LtsLinkedFile, &file_schema));

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Note, lts_decoded_free)

/* Covers the inputs' contents or, with `stats`, only their outlines. */
static LtsHash compute_key(const LtsRecipe *recipe, GPtrArray *inputs, const LtsStatCache *stats) {
  LtsHasher *hasher = lts_hasher_new(stats ? "linked files 3" : "snapshot 1");
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  struct stat status = {0};
  stat(lld, &status);
  lts_hasher_add_number(hasher, (guint64)status.st_size);
  lts_hasher_add_number(hasher, (guint64)status.st_mtime);
  lts_recipe_hash_link(recipe, hasher);
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    lts_hasher_add_text(hasher, input->path);
    lts_hasher_add_hash(hasher, stats ? lts_stat_cache_get_outline(stats, input) : input->content);
  }
  return lts_hasher_finish(hasher);
}

/* Takes `note`. */
static LtsSnapshot *make_snapshot(GPtrArray *inputs, Note *note) {
  LtsSnapshot snapshot = {g_ptr_array_ref(inputs), g_ptr_array_new(), .note = note};
  for (guint i = 0; i < note->files->len; i++)
    g_ptr_array_add(snapshot.files, &g_array_index(note->files, LtsLinkedFile, i));
  return g_memdup2(&snapshot, sizeof snapshot);
}

static LtsSnapshot *locate_and_note(const Session *session, GPtrArray *inputs, const GArray *files,
                                    const char *const *missed, GError **error) {
  g_autoptr(GStringChunk) names = g_string_chunk_new(4096);
  g_autoptr(GArray) located = lts_linked_files_locate(files, inputs, session->cache, names, error);
  if (!located)
    return NULL;
  Note note = {compute_key(session->recipe, inputs, NULL), missed, located};
  g_autoptr(GBytes) bytes = lts_encode(&note_schema, &note);
  LtsHash key = compute_key(session->recipe, inputs, session->stats);
  return lts_cache_save_note(session->cache, key, bytes, error)
             ? make_snapshot(inputs, lts_decode(&note_schema, bytes))
             : NULL;
}

/* A new library in an earlier folder changes a link as surely as an edit does. */
static gboolean has_appeared(const Session *session, const char *const *missed) {
  for (; *missed; missed++)
    if (**missed && lts_stat_cache_has_file(session->stats, *missed))
      return TRUE;
  return FALSE;
}

static LtsSnapshot *recall(const Session *session) {
  g_autoptr(GPtrArray) inputs =
      lts_stat_cache_copy(session->stats, session->stats->saved_paths, NULL);
  if (!inputs)
    return NULL;
  g_autoptr(GBytes) bytes =
      lts_cache_load_note(session->cache, compute_key(session->recipe, inputs, session->stats));
  g_autoptr(Note) note = lts_decode(&note_schema, bytes);
  if (!note || has_appeared(session, note->missed))
    return NULL;
  if (lts_hash_equal(note->key, compute_key(session->recipe, inputs, NULL)))
    return make_snapshot(inputs, g_steal_pointer(&note));
  return locate_and_note(session, inputs, note->files, note->missed, NULL);
}

/* lld stops before it reads these. */
static void add_files_of_options(const Session *session, LtsStage *stage) {
  for (const LtsArgument *argument = lts_arguments_begin(session->arguments); argument->word;
       argument++) {
    const char *path = lts_argument_get_path(argument);
    if (path && argument->role != LTS_ARGUMENT_INPUT && argument->role != LTS_ARGUMENT_SCRIPT)
      g_ptr_array_add(lts_stat_cache_has_file(session->stats, path) ? stage->read : stage->missed,
                      g_strdup(path));
  }
}

static gboolean check_paths(const Session *session, GError **error) {
  for (const LtsArgument *argument = lts_arguments_begin(session->arguments); argument->word;
       argument++) {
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

/* Returns NULL and no error if the files did not hold still. */
static LtsSnapshot *try_to_resolve(const Session *session, GError **error) {
  g_autoptr(GPtrArray) named = lts_stat_cache_find_named(session->stats, session->arguments);
  g_autoptr(GPtrArray) before = lts_stat_cache_copy(session->stats, named, error);
  g_autoptr(GPtrArray) kept =
      before ? lts_stat_cache_copy(session->stats, session->stats->kept_paths, error) : NULL;
  g_autoptr(LtsStage) stage = kept && check_paths(session, error)
                                  ? lts_stage_new(session->recipe, kept, session->cache, error)
                                  : NULL;
  if (!stage)
    return NULL;

  lts_stat_cache_begin_watch(session->stats);
  g_autoptr(GError) failure = NULL;
  g_autoptr(GArray) files = lts_resolve(session->recipe, stage, session->cancellable, &failure);
  if (files)
    add_files_of_options(session, stage);
  g_autoptr(GPtrArray) inputs =
      lts_stat_cache_copy(session->stats, files ? stage->read : named, files ? error : NULL);
  /* Even a failure counts for nothing then: lld may have met a file that was half written. */
  if (!inputs || !session->stats->is_steady)
    return NULL;
  if (!files) {
    g_propagate_error(error, g_steal_pointer(&failure));
    lts_survey_explain_failure(session->recipe, inputs, session->cache, error);
    return NULL;
  }
  const char *const *missed = (const char *const *)stage->missed->pdata;
  if (has_appeared(session, missed))
    return NULL;
  if (files->len == 0) {
    g_auto(LtsSurvey) survey = lts_survey_inputs(inputs, session->cache);
    lts_survey_fail_no_bitcode(&survey, session->recipe, error);
    return NULL;
  }
  LtsSnapshot *snapshot = locate_and_note(session, inputs, files, missed, error);
  if (snapshot)
    snapshot->linker = stage->result.usage;
  return snapshot;
}

gboolean lts_snapshot_add_late_inputs(const LtsRecipe *recipe, GPtrArray *inputs, GPtrArray *paths,
                                      LtsCache *cache, GError **error) {
  g_autoptr(LtsStatCache) stats = lts_stat_cache_open("late inputs", recipe, cache);
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  for (guint i = 0; i < stats->saved_paths->len; i++)
    if (lts_stat_cache_has_file(stats, stats->saved_paths->pdata[i]))
      g_ptr_array_add(all, stats->saved_paths->pdata[i]);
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
  g_autoptr(GError) failure = NULL;
  for (guint attempt = 0; attempt < MAX_ATTEMPTS && !snapshot && !failure; attempt++)
    snapshot = try_to_resolve(&session, &failure);
  if (failure)
    g_propagate_error(error, g_steal_pointer(&failure));
  else if (!snapshot)
    lts_fail(error, LTS_ERROR_INPUT,
             _("the inputs of the link keep changing; let the build that writes them finish, and "
               "try again"));
  if (!snapshot || !lts_stat_cache_save(stats, snapshot->inputs, error) ||
      !lts_snapshot_add_late_inputs(recipe, snapshot->inputs, NULL, cache, error))
    return NULL;
  snapshot->key = compute_key(recipe, snapshot->inputs, NULL);
  return g_steal_pointer(&snapshot);
}

gboolean lts_snapshot_is_current(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache) {
  g_autoptr(LtsStatCache) stats = lts_stat_cache_open(LTS_RESOLVED_INPUTS, recipe, cache);
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  for (guint i = 0; i < inputs->len; i++)
    g_ptr_array_add(paths, ((LtsInput *)inputs->pdata[i])->path);
  g_autoptr(GPtrArray) now = lts_stat_cache_copy(stats, paths, NULL);
  return now && lts_hash_equal(compute_key(recipe, now, NULL), compute_key(recipe, inputs, NULL));
}

void lts_snapshot_free(LtsSnapshot *snapshot) {
  g_ptr_array_unref(snapshot->inputs);
  g_ptr_array_unref(snapshot->files);
  lts_decoded_free(snapshot->note);
  g_free(snapshot);
}
