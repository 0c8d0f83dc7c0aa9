/* What `tune` measured and recommends, in words. */
#pragma once

#include "core/report/document.h"
#include "core/tune/tune.h"

LtsField lts_score(const char *key, LtsScoreKind kind, LtsSample scores);

/* All of it, once it is done. */
LtsDoc *lts_report_tuning(const LtsTuning *tuning, const LtsRecipe *recipe);

/* Its parts. Only the verdict needs it to be done; `parent` is optional. */
LtsDoc *lts_report_verdict(LtsDoc *parent, const LtsTuning *tuning);
/* A table with a row for each point, in their order. Its first cell is the run. */
LtsDoc *lts_report_tune_points(const LtsTuning *tuning);
/* One sentence. */
LtsDoc *lts_report_tune_point(const LtsTuning *tuning, guint position);
