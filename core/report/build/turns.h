/* What other inline thresholds do to a run, for `plan` and the window's knobs. */
#pragma once

#include "core/engine/turns.h"
#include "core/report/document.h"

/* People get at most `max_rows` of the flips, which are of modules of `index`. */
void lts_report_flips(LtsDoc *parent, const LtsIndex *index, const LtsFlips *flips, guint max_rows);
