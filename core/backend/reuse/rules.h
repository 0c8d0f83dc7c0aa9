/* Whether a backend would decide as it did, under other rules about single calls.
 *
 * A rule acts only on a call that the inliner considers, and the outcome has each of those, unless
 * it is rigid. If both lists say the same of all of them, no decision differs, so the inliner meets
 * the same calls again. A decision without a site counts as met by each rule about its callee and
 * column. */
#pragma once

#include "core/backend/plan/unit.h"
#include "core/cache/cache.h"

/* `outcome` is a file in the cache. It was made under `before`, which can be NULL. */
gboolean lts_unit_rules_stand(const LtsUnit *unit, const char *const *before, LtsHash outcome,
                              LtsCache *cache);
