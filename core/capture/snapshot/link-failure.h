/* lld says what is wrong, tersely. This adds the cause and the remedy. */
#pragma once

#include "core/capture/command/input.h"
#include "core/capture/command/recipe.h"

/* Rewrites `*error` if it is an LTS_ERROR_TOOL with lld's messages on a link of `inputs`. */
void lts_link_failure_explain(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                              GError **error);
