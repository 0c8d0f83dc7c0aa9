/* Why a function changed between two runs, in words. */
#pragma once

#include "core/analysis/compare/compare.h"
#include "core/report/document.h"

void lts_report_flip(LtsDoc *parent, const LtsFlippedCall *flip, const LtsNames *names);
/* A word for JSON, and a few for people. */
LtsField lts_flip_describe_cause(const LtsFlippedCall *flip);

/* Adds "flips" and "influences". People read the first `limit` of them. */
void lts_report_causes(LtsDoc *parent, const LtsComparison *comparison,
                       const LtsSizeChange *function, const LtsNames *names, guint limit);
/* In one line: "inlined less into a; now inlines b, c". */
char *lts_causes_summarize(const LtsComparison *comparison, const LtsSizeChange *function,
                           const LtsNames *names);
