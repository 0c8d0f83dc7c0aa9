/* The table of functions in words. */
#pragma once

#include "core/analysis/sizes/ranking.h"
#include "core/base/format.h"

/* Empty for nothing, and after “≈” for an estimate. */
LtsFigure lts_report_amount(gint64 amount, gboolean is_estimate);
LtsFigure lts_report_function_figure(const LtsRanking *ranking, guint position, LtsFunctionKey key);
/* What the table lacks or only estimates, what would add it, and what its hotness is. */
char *lts_report_dup_function_gaps(const LtsFunctionTable *table);
