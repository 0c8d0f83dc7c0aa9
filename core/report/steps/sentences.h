/* What a playback says: a sentence for each step, and what to know before the first. */
#pragma once

#include "core/analysis/playback/playback.h"
#include "core/report/document.h"

/* A list "steps" with the sentence of each, linked to its symbol; or why there are none. */
LtsDoc *lts_report_steps(const LtsPlayback *playback);
/* Adds the sentence of one step to `parent`, which is optional. */
LtsDoc *lts_report_step(LtsDoc *parent, const LtsPlayback *playback, guint number);

/* These are translated. The rule that the stage follows: */
const char *lts_playback_get_rule(const LtsPlayback *playback);
/* Why it has no steps. */
const char *lts_playback_explain_absence(const LtsPlayback *playback);
/* What the mode or the age of the run means for these steps, or NULL. */
const char *lts_playback_get_note(const LtsPlayback *playback);
