/* What a tuning session found through the build's own linker, and with PGO. */
#pragma once

#include "core/report/document.h"
#include "core/tune/tune.h"

void lts_report_rivals(LtsDoc *parent, const LtsTuning *tuning, const LtsRecipe *recipe);
