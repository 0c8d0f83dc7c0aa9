#include "core/capture/record/watch.h"

#include "core/capture/builds/build-system.h"
#include "core/capture/record/driver.h"
#include "core/capture/record/observed-link.h"
#include "core/capture/record/recent.h"

typedef struct {
  const LtsRecordRequest *request;
  LtsCache *cache;
  gboolean is_lone_link;
  GPtrArray *sightings; /* Those with LTO, one for each output. */
  LtsSighting *native;  /* The last link without LTO that the user may have meant. */
  gboolean skipped;
  GError *trouble; /* With the last link that could not be read. */
} Watch;

static void clear_watch(Watch *watch) {
  g_ptr_array_unref(watch->sightings);
  g_clear_pointer(&watch->native, lts_sighting_free);
  g_clear_error(&watch->trouble);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, clear_watch)

static LtsTargetMatch match_target(const Watch *watch, const LtsSighting *sighting) {
  const LtsRecordRequest *request = watch->request;
  return request->target ? lts_build_system_match_target(
                               sighting->recipe, request->command.directory, request->target)
                         : LTS_MATCH_NONE;
}

/* A build takes a link that seems to succeed for done. That is harmless only if it will find the
 * output out of date the next time. */
static gboolean may_skip(const Watch *watch, const LtsSighting *sighting) {
  return watch->request->skip_link &&
         (watch->is_lone_link || (sighting->uses_lto && sighting->outdated &&
                                  match_target(watch, sighting) >= LTS_MATCH_NAME));
}

static gboolean has_same_output(gconstpointer a, gconstpointer b) {
  g_autofree char *first = lts_recipe_dup_output(((const LtsSighting *)a)->recipe);
  g_autofree char *second = lts_recipe_dup_output(((const LtsSighting *)b)->recipe);
  return g_str_equal(first, second);
}

static LtsVerdict note_link(const LtsLinkerCall *call, gpointer data) {
  Watch *watch = data;
  g_autoptr(GError) trouble = NULL;
  g_autoptr(LtsRecipe) recipe =
      lts_linker_call_dup_recipe(call, &watch->request->command, &trouble);
  if (recipe && !watch->is_lone_link && lts_build_system_is_probe(recipe))
    return LTS_VERDICT_RUN;
  g_autoptr(LtsSighting) sighting =
      recipe ? lts_sighting_new(g_steal_pointer(&recipe), watch->cache, &trouble) : NULL;
  if (trouble) {
    g_clear_error(&watch->trouble);
    watch->trouble = g_steal_pointer(&trouble);
  }
  if (!sighting)
    return LTS_VERDICT_RUN;

  gboolean skip = may_skip(watch, sighting);
  watch->skipped |= skip;
  guint earlier;
  if (g_ptr_array_find_with_equal_func(watch->sightings, sighting, has_same_output, &earlier))
    g_ptr_array_remove_index(watch->sightings, earlier);
  if (sighting->uses_lto) {
    g_ptr_array_add(watch->sightings, g_steal_pointer(&sighting));
  } else if (!watch->request->target || match_target(watch, sighting) != LTS_MATCH_NONE) {
    g_clear_pointer(&watch->native, lts_sighting_free);
    watch->native = g_steal_pointer(&sighting);
  }
  return skip ? LTS_VERDICT_SUCCEED : LTS_VERDICT_RUN;
}

static gboolean has_output(const LtsSighting *sighting) {
  g_autofree char *output = lts_recipe_dup_output(sighting->recipe);
  return g_file_test(output, G_FILE_TEST_EXISTS);
}

/* A link whose output the build threw away was a check of its own, unless all links were so. */
static gboolean collect(Watch *watch, GPtrArray *links, GError **error) {
  gboolean any_output = FALSE;
  for (guint i = 0; i < watch->sightings->len; i++)
    any_output |= has_output(watch->sightings->pdata[i]);
  for (guint i = 0; i < watch->sightings->len; i++) {
    LtsSighting *sighting = watch->sightings->pdata[i];
    if (any_output && !has_output(sighting) && match_target(watch, sighting) == LTS_MATCH_NONE)
      continue;
    if (!lts_sighting_keep_lost_inputs(sighting, watch->cache, error))
      return FALSE;
    g_ptr_array_add(links, g_steal_pointer(&sighting->recipe));
  }
  return TRUE;
}

/* Only lld can tell whether a linker script brings bitcode in. */
static void consider_native(Watch *watch, GPtrArray *links, LtsHunt *hunt) {
  LtsSighting *native = watch->native;
  g_autoptr(LtsSnapshot) snapshot =
      lts_snapshot_take(native->recipe, watch->cache, hunt->cancellable, NULL);
  if (snapshot)
    g_ptr_array_add(links, g_steal_pointer(&native->recipe));
  else if (!hunt->why_not)
    lts_survey_fail_no_bitcode(&native->survey, native->recipe, &hunt->why_not);
}

/* A link belongs to the user's build, whichever command was run to see it. */
static void adopt_link(LtsRecipe *recipe, const LtsUserCommand *build) {
  g_strfreev(recipe->command);
  recipe->command = g_strdupv((GStrv)build->words);
  g_free(recipe->command_directory);
  recipe->command_directory = g_strdup(build->directory);
}

/* The last link is the likeliest cause of a failed build. */
static gboolean explain_failure(Watch *watch, GError *failure, GCancellable *cancellable,
                                GError **error) {
  LtsSighting *last =
      watch->sightings->len ? watch->sightings->pdata[watch->sightings->len - 1] : watch->native;
  g_autoptr(GError) cause = NULL;
  if (last && g_error_matches(failure, LTS_ERROR, LTS_ERROR_TOOL) && !has_output(last) &&
      lts_survey_check(&last->survey, last->recipe, &cause) && last->uses_lto &&
      lts_sighting_keep_lost_inputs(last, watch->cache, NULL)) {
    g_autoptr(LtsSnapshot) snapshot =
        lts_snapshot_take(last->recipe, watch->cache, cancellable, &cause);
  }
  /* lld's own words have been shown already. */
  if (cause && !g_error_matches(cause, LTS_ERROR, LTS_ERROR_TOOL))
    return lts_fail(error, LTS_ERROR_TOOL, "%s\n%s", failure->message, cause->message);
  g_propagate_error(error, g_error_copy(failure));
  return FALSE;
}

gboolean lts_watch_command(LtsHunt *hunt, const LtsRecordRequest *request, GError **error) {
  const LtsUserCommand *command = &request->command;
  g_auto(Watch) watch = {
      .request = request,
      .cache = hunt->cache,
      .is_lone_link = lts_driver_is_lone_link(command->words, command->directory),
      .sightings = g_ptr_array_new_with_free_func((GDestroyNotify)lts_sighting_free)};
  g_autoptr(GError) failure = NULL;
  /* Steps that need the output of a skipped link are bound to fail. */
  if (!lts_intercept(command, hunt->cache, note_link, &watch, hunt->cancellable, &failure) &&
      !(watch.skipped && g_error_matches(failure, LTS_ERROR, LTS_ERROR_TOOL)))
    return explain_failure(&watch, failure, hunt->cancellable, error);
  /* The link that could not be read may be the one that the user means. */
  if (watch.trouble) {
    g_propagate_error(error, g_steal_pointer(&watch.trouble));
    return FALSE;
  }
  g_autoptr(GPtrArray) links = lts_recipe_array_new();
  if (watch.native && (request->target || watch.sightings->len == 0))
    consider_native(&watch, links, hunt);
  if (!collect(&watch, links, error))
    return FALSE;
  for (guint i = 0; i < links->len; i++)
    adopt_link(links->pdata[i], &hunt->request->command);
  /* A link that was skipped did not write the output that is there. */
  if (!watch.skipped &&
      !lts_recent_add(hunt->request->command.directory, links, hunt->cache, error))
    return FALSE;
  g_ptr_array_extend_and_steal(hunt->links, g_steal_pointer(&links));
  return TRUE;
}

void lts_hunt_clear(LtsHunt *hunt) {
  g_ptr_array_unref(hunt->links);
  g_clear_error(&hunt->why_not);
}
