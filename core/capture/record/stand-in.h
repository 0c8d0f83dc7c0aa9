/* Runs a user's build with the caller in place of one linker: that of the recorded output. */
#pragma once

#include "core/capture/command/recipe.h"
#include "core/capture/record/intercept.h"

/* Has to write the link's output and side outputs. `recipe` is the link as it is now. What lld
 * writes to its standard output goes into `printed`. */
typedef gboolean (*LtsStandInFunc)(const LtsRecipe *recipe, GString *printed, gpointer data,
                                   GError **error);

typedef struct {
  const LtsRecipe *recorded;
  LtsUserCommand command;
  LtsStandInFunc link;
  gpointer data;
} LtsStandIn;

/* Sets `linked` to the recipe of the link that the caller made, with the inputs that the build
 * deleted afterwards, even if the build went on to fail. It stays NULL, without an error, if
 * the build links nothing and the output is there. */
gboolean lts_stand_in_run(const LtsStandIn *stand_in, LtsCache *cache, LtsRecipe **linked,
                          GCancellable *cancellable, GError **error);
