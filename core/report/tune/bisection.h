/* A bisection in words. */
#pragma once

#include "core/report/document.h"
#include "core/tune/bisect/bisect.h"

LtsDoc *lts_report_bisection(const LtsBisection *bisection, const LtsRun *run,
                             const LtsNames *names);
/* A line of progress. */
char *lts_report_bisect_step(const LtsBisectStep *step);
