/* A sighting: one link of a user's build, seen just before its linker ran. */
#pragma once

#include "core/capture/command/input.h"
#include "core/capture/record/intercept.h"
#include "core/capture/snapshot/survey.h"

typedef struct {
  LtsRecipe *recipe;
  LtsSurvey survey;
  gboolean uses_lto;
  gboolean outdated; /* Its output is missing, or older than an input. */
  GPtrArray *inputs; /* LtsInput: copies of the files that it names, if it uses LTO. */
} LtsSighting;

LtsRecipe *lts_linker_call_dup_recipe(const LtsLinkerCall *call, const LtsUserCommand *command,
                                      GError **error);

/* Takes `recipe`. NULL without an error if it links nothing, as `ld --version`. */
LtsSighting *lts_sighting_new(LtsRecipe *recipe, LtsCache *cache, GError **error);
void lts_sighting_free(LtsSighting *sighting);

/* For when the build has ended: has the recipe keep the inputs that are gone. */
gboolean lts_sighting_keep_lost_inputs(LtsSighting *sighting, LtsCache *cache, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsSighting, lts_sighting_free)
