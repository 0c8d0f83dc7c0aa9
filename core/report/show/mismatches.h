/* Mismatches in words, for `show` and for `why`. */
#pragma once

#include "core/analysis/findings/findings.h"
#include "core/report/document.h"

/* One sentence, as an element of `list`. `label` is optional. */
LtsDoc *lts_report_mismatch(LtsDoc *list, const char *label, const LtsMismatch *mismatch,
                            const LtsNames *names);
/* A section of the list of findings. */
void lts_report_mismatches(LtsDoc *list, const LtsFindings *findings, const LtsNames *names);
