#include "core/capture/record/watch.h"

#include "core/capture/command/build-system.h"
#include "core/capture/record/intercept.h"
#include "core/capture/record/linker.h"
#include "core/capture/snapshot/snapshot.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
  const LtsRecordRequest *request;
  LtsLinkSearch *search;
  gboolean is_lone_link;
  GPtrArray *observed;     /* Those with LTO, one for each output. */
  LtsObservedLink *native; /* The last link without LTO that the user may have meant. */
  gboolean skipped;
  GError *trouble; /* With the last link that could not be read. */
} Watch;

static LtsTargetMatch match_target(const Watch *watch, const LtsObservedLink *link) {
  const LtsRecordRequest *request = watch->request;
  return request->target ? lts_build_system_match_target(link->recipe, request->command.directory,
                                                         request->target)
                         : LTS_MATCH_NONE;
}

/* A build takes a link that seems to succeed for done. That is harmless only if it will find the
 * output out of date the next time. */
static gboolean may_skip(const Watch *watch, const LtsObservedLink *link) {
  return watch->request->skip_link &&
         (watch->is_lone_link ||
          (link->uses_lto && link->outdated && match_target(watch, link) >= LTS_MATCH_NAME));
}

static LtsVerdict note_link(Watch *watch, const LtsToolCall *call) {
  g_autoptr(GError) trouble = NULL;
  g_autoptr(LtsRecipe) recipe = lts_tool_call_dup_recipe(call, &watch->request->command, &trouble);
  if (recipe && !watch->is_lone_link && lts_build_system_is_probe(recipe))
    return LTS_VERDICT_RUN;
  g_autoptr(LtsObservedLink) link =
      recipe ? lts_observed_link_new(g_steal_pointer(&recipe), watch->search->cache, &trouble)
             : NULL;
  if (trouble) {
    g_clear_error(&watch->trouble);
    watch->trouble = g_steal_pointer(&trouble);
  }
  if (!link)
    return LTS_VERDICT_RUN;

  gboolean skip = may_skip(watch, link);
  watch->skipped |= skip;
  for (guint i = watch->observed->len; i-- > 0;)
    if (g_str_equal(((LtsObservedLink *)watch->observed->pdata[i])->output, link->output))
      g_ptr_array_remove_index(watch->observed, i);
  if (link->uses_lto) {
    g_ptr_array_add(watch->observed, g_steal_pointer(&link));
  } else if (!watch->request->target || match_target(watch, link) != LTS_MATCH_NONE) {
    g_clear_pointer(&watch->native, lts_observed_link_free);
    watch->native = g_steal_pointer(&link);
  }
  return skip ? LTS_VERDICT_SUCCEED : LTS_VERDICT_RUN;
}

static LtsVerdict note_call(const LtsToolCall *call, gpointer data) {
  Watch *watch = data;
  if (call->tool == LTS_TOOL_LINKER)
    return note_link(watch, call);
  lts_build_call_array_add(watch->search->build_calls, call);
  return LTS_VERDICT_RUN;
}

static gboolean has_output(const LtsObservedLink *link) {
  return g_file_test(link->output, G_FILE_TEST_EXISTS);
}

/* A build that has just listed several links compiles nothing when the user comes back to choose
 * one. So its compile level is noted, for as long as the output is the one that it wrote. */
static void remember_compile_level(LtsRecipe *recipe, const char *output, LtsCache *cache) {
  struct stat status;
  if (stat(output, &status) != 0)
    return;
  LtsHasher *hasher = lts_hasher_new("compile level");
  lts_hasher_add_text(hasher, output);
  lts_hasher_add_data(hasher, &status.st_mtim, sizeof status.st_mtim);
  LtsHash key = lts_hasher_finish(hasher);
  const char *level = recipe->compile_level;
  g_autoptr(GBytes) note =
      level ? g_bytes_new(level, strlen(level)) : lts_cache_load_note(cache, key);
  if (level)
    lts_cache_save_note(cache, key, note, NULL);
  else if (note)
    recipe->compile_level = g_strndup(g_bytes_get_data(note, NULL), g_bytes_get_size(note));
}

/* Takes the recipe. A link belongs to the user's build, whichever command was run to see it, and
 * one that was seen earlier, in the build itself, counts for more. */
static void adopt_link(LtsLinkSearch *search, LtsObservedLink *link) {
  search->n_seen++;
  if (!g_hash_table_add(search->outputs, g_strdup(link->output)))
    return;
  LtsRecipe *recipe = g_steal_pointer(&link->recipe);
  remember_compile_level(recipe, link->output, search->cache);
  g_strfreev(recipe->command);
  recipe->command = g_strdupv((GStrv)search->request->command.words);
  g_free(recipe->command_directory);
  recipe->command_directory = g_strdup(search->request->command.directory);
  g_ptr_array_add(search->links, recipe);
}

/* A link whose output the build threw away was a check of its own, unless all links were so. */
static gboolean collect(Watch *watch, LtsLinkSearch *search, GError **error) {
  gboolean any_output = FALSE;
  for (guint i = 0; i < watch->observed->len; i++)
    any_output |= has_output(watch->observed->pdata[i]);
  for (guint i = 0; i < watch->observed->len; i++) {
    LtsObservedLink *link = watch->observed->pdata[i];
    if (any_output && !has_output(link) && match_target(watch, link) == LTS_MATCH_NONE)
      continue;
    if (!lts_observed_link_keep_lost_inputs(link, watch->search->cache, error))
      return FALSE;
    adopt_link(search, link);
  }
  return TRUE;
}

/* The last link that wrote nothing is the likeliest cause of a failed build. */
static LtsObservedLink *find_failed_link(const Watch *watch) {
  for (guint i = watch->observed->len; i-- > 0;) {
    LtsObservedLink *link = watch->observed->pdata[i];
    if (!lts_observed_link_has_written(link) &&
        (!watch->request->target || match_target(watch, link) != LTS_MATCH_NONE))
      return link;
  }
  return watch->native && !has_output(watch->native) ? watch->native : NULL;
}

/* TRUE if the search goes on with the link that failed. */
static gboolean explain_failure(Watch *watch, GError *failure, GError **error) {
  LtsObservedLink *last =
      g_error_matches(failure, LTS_ERROR, LTS_ERROR_TOOL) ? find_failed_link(watch) : NULL;
  g_autoptr(GError) cause = NULL;
  gboolean is_usable = last && lts_survey_check(&last->survey, last->recipe, &cause) &&
                       last->uses_lto &&
                       lts_observed_link_keep_lost_inputs(last, watch->search->cache, NULL);
  g_autoptr(LtsSnapshot) snapshot = is_usable
                                        ? lts_snapshot_take(last->recipe, watch->search->cache,
                                                            watch->search->cancellable, &cause)
                                        : NULL;
  if (snapshot)
    lts_linker_check_bitcode(last->recipe, &last->survey, &cause);
  /* lld's own words have been shown already. */
  if (cause && !g_error_matches(cause, LTS_ERROR, LTS_ERROR_TOOL))
    return lts_fail(error, LTS_ERROR_TOOL, "%s\n%s", failure->message, cause->message);
  GError **kept = is_usable ? watch->request->link_failure : NULL;
  g_propagate_error(kept ? kept : error, g_error_copy(failure));
  if (kept)
    adopt_link(watch->search, last);
  return kept != NULL;
}

gboolean lts_watch_command(LtsLinkSearch *search, const LtsRecordRequest *request, GError **error) {
  const LtsUserCommand *command = &request->command;
  g_autoptr(GPtrArray) observed =
      g_ptr_array_new_with_free_func((GDestroyNotify)lts_observed_link_free);
  Watch watch = {request, search, lts_driver_is_lone_link(command->words, command->directory),
                 observed};
  g_autoptr(GError) failure = NULL;
  lts_intercept(command, search->cache, note_call, &watch, search->cancellable, &failure);
  g_autoptr(LtsObservedLink) native = watch.native;
  g_autoptr(GError) trouble = watch.trouble;
  /* Steps that need the output of a skipped link are bound to fail. */
  if (failure && !(watch.skipped && g_error_matches(failure, LTS_ERROR, LTS_ERROR_TOOL)))
    return explain_failure(&watch, failure, error);
  /* The link that could not be read may be the one that the user means. */
  if (trouble) {
    g_propagate_error(error, g_steal_pointer(&trouble));
    return FALSE;
  }
  /* Only lld can tell whether a linker script brings bitcode in. */
  if (native && (request->target || observed->len == 0)) {
    g_autoptr(LtsSnapshot) snapshot =
        lts_snapshot_take(native->recipe, search->cache, search->cancellable, NULL);
    if (snapshot)
      adopt_link(search, native);
    else if (!search->why_not)
      lts_survey_fail_no_bitcode(&native->survey, native->recipe, &search->why_not);
  }
  return collect(&watch, search, error);
}

static void free_build_call(gpointer data) {
  LtsBuildCall *call = data;
  g_strfreev(call->words);
  g_free(call->directory);
  g_strfreev(call->environment);
  g_free(call->text);
  g_free(call);
}

GPtrArray *lts_build_call_array_new(void) {
  return g_ptr_array_new_with_free_func(free_build_call);
}

void lts_build_call_array_add(GPtrArray *calls, const LtsToolCall *call) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add(words, call->program);
  g_strv_builder_addv(words, (const char **)call->arguments);
  LtsBuildCall build = {call->tool, g_strv_builder_end(words), g_strdup(call->directory),
                        g_strdupv(call->environment)};
  g_ptr_array_add(calls, g_memdup2(&build, sizeof build));
}

LtsLinkSearch lts_link_search_start(const LtsRecordRequest *request, LtsCache *cache,
                                    GCancellable *cancellable) {
  return (LtsLinkSearch){request,
                         cache,
                         cancellable,
                         lts_recipe_array_new(),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         lts_build_call_array_new()};
}

void lts_link_search_clear(LtsLinkSearch *search) {
  g_ptr_array_unref(search->links);
  g_hash_table_unref(search->outputs);
  g_ptr_array_unref(search->build_calls);
  g_clear_error(&search->why_not);
}

gboolean lts_link_search_ask(const LtsLinkSearch *search, const LtsUserCommand *build, GStrv words,
                             LtsProcessResult *result, GError **error) {
  LtsProcessSpec spec = {(const char *const *)words, build->directory,
                         (const char *const *)build->environment};
  return lts_process_run(&spec, result, search->cancellable, error);
}

gboolean lts_link_search_rebuild(LtsLinkSearch *search, const LtsUserCommand *build, GStrv words,
                                 GError **error) {
  LtsRecordRequest request = {*build, search->request->target, search->request->skip_link};
  request.command.words = (const char *const *)words;
  return lts_watch_command(search, &request, error);
}
