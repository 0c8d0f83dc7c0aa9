/* What other settings would do to a run, in figures, quickly enough to follow a slider. */
#pragma once

#include "core/engine/engine.h"
#include "core/store/tallies.h"

typedef struct {
  LtsForecast *forecast;
  guint imports_gained; /* These two are exact. */
  guint imports_lost;
  guint64 inlines_gained; /* These are predictions: see predict.h. */
  guint64 inlines_lost;
  guint64 inlines_unsure;
} LtsWhatIf;

/* `inlines` is the run's lts_store_tally_inlines(), or NULL to predict nothing. */
LtsWhatIf *lts_what_if_new(const LtsRun *run, const GArray *inlines, const LtsSettings *settings);
void lts_what_if_free(LtsWhatIf *what_if);

/* Whether the two differ in a way that moves inline thresholds. */
gboolean lts_settings_differ_in_inlining(const LtsSettings *a, const LtsSettings *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsWhatIf, lts_what_if_free)
