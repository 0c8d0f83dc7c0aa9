/* What `verify` found, in words. */
#pragma once

#include "core/analysis/verify.h"
#include "core/report/document.h"

LtsDoc *lts_report_verification(const LtsRun *run, const LtsVerification *result);
