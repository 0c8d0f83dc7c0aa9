/* Findings in words: a section for each kind, and one array "findings" in JSON. */
#pragma once

#include "core/analysis/findings/findings.h"
#include "core/report/document.h"

/* `parent` is optional. Returns the list. */
LtsDoc *lts_report_findings(LtsDoc *parent, const LtsRun *run, const LtsNames *names,
                            const LtsFindings *findings);
