/* The runs of a playground that is being edited. Every call blocks. */
#pragma once

#include "core/engine/engine.h"

/* Whether the run is of what `recipe`, from lts_playground_update(), links now. */
gboolean lts_playground_matches(const LtsRecipe *recipe, const LtsRun *run);

/* Carries into `settings` each knob that the link flags of `after` set otherwise than those of
 * `before`. Returns whether there was one. */
gboolean lts_playground_follow_link(LtsSettings *settings, const LtsRecipe *before,
                                    const LtsRecipe *after);

/* A run that was built because typing rested, and that the next such run replaces. */
#define LTS_DRAFT_LABEL "while typing"
gboolean lts_run_is_draft(const LtsRunInfo *info);
/* Deletes every draft but these two runs. */
gboolean lts_drafts_delete(LtsStore *store, gint64 shown, gint64 baseline, GError **error);
