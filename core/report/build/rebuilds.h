/* What `plan` and `build` say: the totals, and why each module is compiled. */
#pragma once

#include "core/engine/forecast.h"
#include "core/report/document.h"
#include "core/store/run.h"

/* Without `all`, modules that share a reason make one row, and a long list is cut. */
LtsDoc *lts_report_plan(const LtsForecast *forecast, gboolean all, gboolean with_imports);
LtsDoc *lts_report_build(const LtsRunInfo *info, const LtsRebuilt *rebuilt, gboolean all);

/* Why a module of the run was compiled or reused, for people. */
char *lts_report_dup_reason(const LtsRun *run, const LtsNames *names, LtsModuleId module);
