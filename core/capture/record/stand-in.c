#include "core/capture/record/watch.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/command/build-system.h"
#include "core/capture/record/intercept.h"
#include "core/capture/record/linker.h"

typedef struct {
  LtsStandIn request;
  LtsCache *cache;
  LtsObservedLink **linked; /* One for each recorded link. */
  char *other;              /* The output of the last link that was not the recorded one. */
  GError *failure;
  guint failed; /* The link that has it. */
} Session;

static LtsVerdict take_link(const LtsToolCall *call, gpointer data) {
  Session *session = data;
  const LtsStandIn *request = &session->request;
  /* A call that we cannot read is the real linker's to complain of. */
  g_autoptr(LtsRecipe) recipe = call->tool == LTS_TOOL_LINKER
                                    ? lts_tool_call_dup_recipe(call, &request->command, NULL)
                                    : NULL;
  guint position = 0;
  if (!recipe ||
      !g_ptr_array_find_with_equal_func(request->recorded, recipe,
                                        (GEqualFunc)lts_build_system_is_same_target, &position)) {
    if (recipe && !lts_build_system_is_probe(recipe) && g_strv_contains(call->arguments, "-o")) {
      g_free(session->other);
      session->other = lts_recipe_dup_output(recipe);
    }
    return LTS_VERDICT_RUN;
  }

  /* What this build did not show is as it was recorded. */
  const LtsRecipe *recorded = request->recorded->pdata[position];
  lts_linker_identify(recipe, recorded);
  if (!recipe->compile_level)
    recipe->compile_level = g_strdup(recorded->compile_level);
  /* A build can try a link again, but one link's success does not undo another's failure. */
  if (session->failure && session->failed != position)
    return LTS_VERDICT_FAIL;
  g_clear_error(&session->failure);
  session->failed = position;
  g_autoptr(LtsObservedLink) link =
      lts_observed_link_new(g_steal_pointer(&recipe), session->cache, &session->failure);
  if (!link)
    return session->failure ? LTS_VERDICT_FAIL : LTS_VERDICT_RUN;
  if (!request->link(position, link->recipe, call->output, request->data, &session->failure))
    return LTS_VERDICT_FAIL;
  g_clear_pointer(&session->linked[position], lts_observed_link_free);
  session->linked[position] = g_steal_pointer(&link);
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
  guint n_links = stand_in->recorded->len;
  g_autofree LtsObservedLink **links = g_new0(LtsObservedLink *, n_links);
  Session session = {*stand_in, cache, links};
  session.request.command.directory = directory;
  g_autoptr(GError) failure = NULL;
  lts_intercept(&session.request.command, cache, take_link, &session, cancellable, &failure);

  g_autofree char *other = session.other;
  for (guint i = 0; i < n_links; i++) {
    g_autoptr(LtsObservedLink) link = links[i];
    if (!link && !failure)
      check_up_to_date(stand_in->recorded->pdata[i], n_links == 1 ? other : NULL, &failure);
    if (link && lts_observed_link_keep_lost_inputs(link, cache, failure ? NULL : &failure))
      linked[i] = g_steal_pointer(&link->recipe);
  }
  /* The build knows only that its linker failed. */
  GError *cause = session.failure ? session.failure : g_steal_pointer(&failure);
  if (cause)
    g_propagate_error(error, cause);
  return cause == NULL;
}
