/* A workspace that is moved or copied with its project belongs to the project in its new place. */
#pragma once

#include "core/capture/command/recipe.h"

/* Brings a stored recipe up to date: its paths lead into the project that is around the workspace
 * now, and its response files are read again. `recorded_in` is the folder that the workspace was in
 * when the recipe was stored, or NULL if that is not known. */
gboolean lts_recipe_relocate(LtsRecipe *recipe, const char *recorded_in, const char *workspace,
                             GError **error);
