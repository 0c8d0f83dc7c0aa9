#include "core/capture/record/stand-in.h"

#include "core/base/paths.h"
#include "core/capture/builds/build-system.h"
#include "core/capture/record/linker.h"
#include "core/capture/record/observed-link.h"

typedef struct {
  LtsStandIn request;
  LtsCache *cache;
  LtsSighting *linked;
  GError *failure;
} Session;

/* What this build did not show is as it was recorded. */
static void complete(LtsRecipe *recipe, const LtsRecipe *recorded) {
  lts_linker_identify(recipe, recorded);
  if (!recipe->compile_level)
    recipe->compile_level = g_strdup(recorded->compile_level);
}

static LtsVerdict take_link(const LtsLinkerCall *call, gpointer data) {
  Session *session = data;
  const LtsStandIn *request = &session->request;
  /* A call that we cannot read is the real linker's to complain of. */
  g_autoptr(LtsRecipe) recipe = lts_linker_call_dup_recipe(call, &request->command, NULL);
  if (!recipe || !lts_build_system_is_same_target(recipe, request->recorded))
    return LTS_VERDICT_RUN;

  complete(recipe, request->recorded);
  g_clear_error(&session->failure);
  g_autoptr(LtsSighting) sighting =
      lts_sighting_new(g_steal_pointer(&recipe), session->cache, &session->failure);
  if (!sighting)
    return session->failure ? LTS_VERDICT_FAIL : LTS_VERDICT_RUN;
  if (!request->link(sighting->recipe, call->output, request->data, &session->failure))
    return LTS_VERDICT_FAIL;
  g_clear_pointer(&session->linked, lts_sighting_free);
  session->linked = g_steal_pointer(&sighting);
  return LTS_VERDICT_SUCCEED;
}

gboolean lts_stand_in_run(const LtsStandIn *stand_in, LtsCache *cache, LtsRecipe **linked,
                          GCancellable *cancellable, GError **error) {
  g_autofree char *directory = lts_path_dup_physical(stand_in->command.directory);
  Session session = {.request = *stand_in, .cache = cache};
  session.request.command.directory = directory;
  g_autoptr(GError) failure = NULL;
  lts_intercept(&session.request.command, cache, take_link, &session, cancellable, &failure);

  g_autoptr(LtsSighting) sighting = session.linked;
  if (sighting && lts_sighting_keep_lost_inputs(sighting, cache, failure ? NULL : &failure))
    *linked = g_steal_pointer(&sighting->recipe);
  /* The build knows only that its linker failed. */
  GError *cause = session.failure ? session.failure : g_steal_pointer(&failure);
  if (cause)
    g_propagate_error(error, cause);
  return cause == NULL;
}
