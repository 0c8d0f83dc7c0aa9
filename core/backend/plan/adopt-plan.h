/* lld's plans in place of ours, for links that need more than our thin link computes: type tests
 * for devirtualization and CFI, or full-LTO modules among the thin ones. */
#pragma once

#include "core/backend/link/final-link.h"
#include "core/backend/plan/plan.h"

/* Makes each of `plans` stand for the one that lld writes for its distributor in `link`. */
gboolean lts_plans_adopt(GPtrArray *plans, LtsFinalLink *link, LtsPlanPathFunc get_path,
                         gpointer data, GCancellable *cancellable, GError **error);
