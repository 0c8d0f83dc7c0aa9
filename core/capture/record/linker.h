/* The linker that a build asked for, against the lld that ltoscope links with. */
#pragma once

#include "core/capture/command/recipe.h"

/* Asks the recipe's linker for its version, unless the recipe has it or `earlier`, which is
 * optional, has the same linker. For GNU ld, it also adds the library folders that this linker
 * searches by itself and lld does not. */
void lts_linker_identify(LtsRecipe *recipe, const LtsRecipe *earlier);

/* What it means for the results that the build's linker is not our lld; NULL if it is. */
char *lts_linker_dup_caveat(const LtsRecipe *recipe);
