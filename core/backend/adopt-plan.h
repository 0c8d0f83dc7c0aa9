/* lld's plans in place of ours, for links that need more than our thin link computes: type tests
 * for devirtualization and CFI, or full-LTO modules among the thin ones. */
#pragma once

#include "core/backend/plan.h"

/* Makes `plan` stand for `file`, the plan that lld wrote for its distributor. */
gboolean lts_plan_adopt(LtsPlan *plan, GBytes *file, GError **error);
