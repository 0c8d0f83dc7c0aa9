/* The links that earlier recordings saw in a directory. A build that has just listed several links
 * has nothing left to do when the user comes back to choose one. */
#pragma once

#include "core/cache/cache.h"
#include "core/capture/command/recipe.h"

/* The recipes of those whose output is still the one that they wrote. */
GPtrArray *lts_recent_load(const char *directory, LtsCache *cache);

/* Adds `links`, an array of LtsRecipe, to them. */
gboolean lts_recent_add(const char *directory, GPtrArray *links, LtsCache *cache, GError **error);
