/* Recipes as shares, for the runs that name them. */
#pragma once

#include "core/store/store.h"

gint64 lts_share_add_recipe(LtsStore *store, const LtsRecipe *recipe);
/* NULL if the transaction has failed. */
LtsRecipe *lts_share_load_recipe(LtsStore *store, gint64 share);
