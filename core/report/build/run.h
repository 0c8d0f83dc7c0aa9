/* Runs in words. */
#pragma once

#include "core/analysis/verify.h"
#include "core/export/own-link.h"
#include "core/report/document.h"

/* Add the members that describe a run, or what it cost, in every command's JSON. */
void lts_report_run_data(LtsDoc *node, const LtsRunInfo *info);
/* They are cells too, if it is a row. Returns the node. */
LtsDoc *lts_report_usage_data(LtsDoc *node, const LtsUsage *usage);

/* A table of LtsRunInfo. */
LtsDoc *lts_report_runs(const GPtrArray *runs);
/* How a run compares with lld's own link. */
LtsDoc *lts_report_verification(const LtsRun *run, const LtsVerification *result);
/* How far the build's own linker is from the run, or else its `failure`. */
void lts_report_own_link(LtsDoc *parent, const LtsRun *run, const LtsOwnLink *link,
                         const GError *failure);
