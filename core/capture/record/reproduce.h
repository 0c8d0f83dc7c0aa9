/* An archive from lld's --reproduce: a link's arguments, with every file that it read. */
#pragma once

#include "core/capture/command/recipe.h"

/* The recipe keeps all of those files. Its directory is the archive's own path, below which no
 * file of this machine can be taken for one of them. */
LtsRecipe *lts_reproduce_read(const char *path, GError **error);
