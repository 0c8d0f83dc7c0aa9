/* Copies what a run made from the cache to where the user wants it, by the rules of output.h.
 * LTS_ERROR_NOT_FOUND means that a file is no longer in the cache. */
#pragma once

#include "core/base/output.h"
#include "core/capture/command/input.h"
#include "core/capture/command/recipe.h"

/* What no output may replace: a run's `inputs`, if there are any, and the files that the link's
 * arguments name. */
GStrv lts_link_dup_input_paths(const LtsRecipe *recipe, GPtrArray *inputs);

gboolean lts_deliver_file(LtsCache *cache, LtsHash content, const char *path, int mode,
                          GStrv inputs, GError **error);
gboolean lts_deliver_into(LtsCache *cache, LtsHash content, const LtsOutputFolder *folder,
                          const char *name, GError **error);
