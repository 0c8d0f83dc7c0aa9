#include "core/capture/builds/idle.h"

#include "core/capture/builds/cargo.h"
#include "core/capture/builds/make.h"
#include "core/capture/builds/ninja.h"

static gboolean ask(LtsLinkSearch *search, const LtsBuildCall *call, GError **error) {
  LtsUserCommand command = {(const char *const *)call->words, call->directory,
                            search->request->command.quiet, call->environment};
  /* A configure check's folder is gone by now. */
  if (!g_file_test(call->directory, G_FILE_TEST_IS_DIR))
    return TRUE;
  if (call->tool == LTS_TOOL_MAKE)
    return lts_make_find_links(search, &command, error);
  if (call->tool == LTS_TOOL_CARGO)
    return lts_cargo_find_links(search, &command, error);
  return lts_ninja_find_links(search, &command, error);
}

gboolean lts_idle_find_links(LtsLinkSearch *search, GError **error) {
  /* Asking a tool can run it again, which adds to the calls. */
  for (guint i = 0, n_calls = search->build_calls->len; i < n_calls; i++)
    if (!ask(search, search->build_calls->pdata[i], error))
      return FALSE;
  return TRUE;
}
