/* The tables of the inliner's decisions, besides the reading that outcomes.h offers. */
#pragma once

#include "core/backend/reuse/result.h"
#include "core/backend/workers/outcome.h"
#include "core/store/tables/writer.h"

/* An outcome's decisions, unweighed calls, frames and standing. */
void lts_inline_rows_write(LtsWriter *writer, gint64 share, const LtsOutcome *outcome);

/* What the views need to give those decisions the thresholds of a run. */
void lts_base_rows_write(LtsStore *store, gint64 run, const LtsSettings *settings);

/* Sets each backend's `standing`. */
void lts_standing_rows_read(LtsStore *store, gint64 run, LtsBackendResult *backends, guint count);
