#include "core/capture/record/watch.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/command/build-system.h"
#include "core/capture/record/intercept.h"
#include "core/capture/record/linker.h"

typedef struct {
  LtsStandIn request;
  LtsCache *cache;
  LtsObservedLink *linked;
  char *other; /* The output of the last link that was not the recorded one. */
  GError *failure;
} Session;

static LtsVerdict take_link(const LtsToolCall *call, gpointer data) {
  Session *session = data;
  const LtsStandIn *request = &session->request;
  /* A call that we cannot read is the real linker's to complain of. */
  g_autoptr(LtsRecipe) recipe = call->tool == LTS_TOOL_LINKER
                                    ? lts_tool_call_dup_recipe(call, &request->command, NULL)
                                    : NULL;
  if (!recipe || !lts_build_system_is_same_target(recipe, request->recorded)) {
    if (recipe && !lts_build_system_is_probe(recipe) && g_strv_contains(call->arguments, "-o")) {
      g_free(session->other);
      session->other = lts_recipe_dup_output(recipe);
    }
    return LTS_VERDICT_RUN;
  }

  /* What this build did not show is as it was recorded. */
  lts_linker_identify(recipe, request->recorded);
  if (!recipe->compile_level)
    recipe->compile_level = g_strdup(request->recorded->compile_level);
  g_clear_error(&session->failure);
  g_autoptr(LtsObservedLink) link =
      lts_observed_link_new(g_steal_pointer(&recipe), session->cache, &session->failure);
  if (!link)
    return session->failure ? LTS_VERDICT_FAIL : LTS_VERDICT_RUN;
  if (!request->link(link->recipe, call->output, request->data, &session->failure))
    return LTS_VERDICT_FAIL;
  g_clear_pointer(&session->linked, lts_observed_link_free);
  session->linked = g_steal_pointer(&link);
  return LTS_VERDICT_SUCCEED;
}

/* A build may have nothing to do. But a script must not take an earlier run for that of a program
 * which is gone or has a new name. */
static void check_up_to_date(const LtsRecipe *recorded, const char *other, GError **error) {
  g_autofree char *output = lts_recipe_dup_output(recorded);
  if (other)
    lts_fail(error, LTS_ERROR_NOT_FOUND,
             _("the command did not link %s, so there is no new run. It linked %s; if that is the "
               "program now, record it with “ltoscope record -- COMMAND”."),
             output, other);
  else if (!g_file_test(output, G_FILE_TEST_EXISTS))
    lts_fail(error, LTS_ERROR_NOT_FOUND,
             _("the command did not link %s, and there is no such file. Give the command that "
               "builds it, or record the program with “ltoscope record -- COMMAND”."),
             output);
}

gboolean lts_stand_in_run(const LtsStandIn *stand_in, LtsCache *cache, LtsRecipe **linked,
                          GCancellable *cancellable, GError **error) {
  g_autofree char *directory = lts_path_dup_physical(stand_in->command.directory);
  Session session = {.request = *stand_in, .cache = cache};
  session.request.command.directory = directory;
  g_autoptr(GError) failure = NULL;
  lts_intercept(&session.request.command, cache, take_link, &session, cancellable, &failure);

  g_autoptr(LtsObservedLink) link = session.linked;
  g_autofree char *other = session.other;
  if (!link && !failure)
    check_up_to_date(stand_in->recorded, other, &failure);
  if (link && lts_observed_link_keep_lost_inputs(link, cache, failure ? NULL : &failure))
    *linked = g_steal_pointer(&link->recipe);
  /* The build knows only that its linker failed. */
  GError *cause = session.failure ? session.failure : g_steal_pointer(&failure);
  if (cause)
    g_propagate_error(error, cause);
  return cause == NULL;
}
