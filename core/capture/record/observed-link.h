/* An observed link: one link of a user's build, seen just before its linker ran. */
#pragma once

#include "core/capture/command/input.h"
#include "core/capture/record/intercept.h"
#include "core/capture/snapshot/survey.h"

typedef struct {
  LtsRecipe *recipe;
  char *output; /* An absolute path. */
  LtsSurvey survey;
  gboolean uses_lto;
  gboolean outdated; /* Its output is missing, or older than an input. */
  GPtrArray *inputs; /* LtsInput: copies of the files that it names, if it uses LTO. */
} LtsObservedLink;

/* For the call of a linker. */
LtsRecipe *lts_tool_call_dup_recipe(const LtsToolCall *call, const LtsUserCommand *command,
                                    GError **error);

/* Takes `recipe`. NULL without an error if it links nothing, as `ld --version`. */
LtsObservedLink *lts_observed_link_new(LtsRecipe *recipe, LtsCache *cache, GError **error);
void lts_observed_link_free(LtsObservedLink *link);

/* For when the build has ended: has the recipe keep the inputs that are gone, and forget the
 * response files that are. */
gboolean lts_observed_link_keep_lost_inputs(LtsObservedLink *link, LtsCache *cache, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsObservedLink, lts_observed_link_free)
