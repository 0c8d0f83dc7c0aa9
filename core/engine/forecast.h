/* Forecasts: what a build would import and compile, and why. */
#pragma once

#include "core/engine/turns.h"

typedef struct {
  LtsThinLink *link;
  /* For each module, the LtsReason for which it would be compiled; NULL if it would be reused. */
  GPtrArray *reasons;
  guint n_rebuilt;
  guint imports_gained; /* These two are counted only in a what-if. */
  guint imports_lost;
  LtsFlips *flips; /* NULL until lts_forecast_add_flips(). */
} LtsForecast;

/* Gives each LtsTask that is not reused its reason, against `earlier`, which is optional. `line` is
 * the link's, or NULL if it is the earlier run's. */
LtsForecast *lts_forecast_new(LtsThinLink *link, const LtsLinkLine *line, const GArray *tasks,
                              const LtsRun *earlier);
void lts_forecast_free(LtsForecast *forecast);

/* Whether the two give other inline thresholds to an inliner that runs. */
gboolean lts_settings_differ_in_thresholds(const LtsSettings *a, const LtsSettings *b);
/* Adds what its inline thresholds do to `run`. `line` is as above. */
void lts_forecast_add_flips(LtsForecast *forecast, const LtsLinkLine *line, const LtsRun *run,
                            LtsTurns *turns);

/* The forecast for `run` on the same inputs with other settings. It touches no file, so it suits a
 * slider. It is against `run` alone: the cache may spare more. */
LtsForecast *lts_forecast_what_if(const LtsRun *run, const LtsSettings *settings);

/* Each module chooses its imports by itself, so a few modules' share of a what-if is known long
 * before the whole. This is the run's link with `settings`, and with new entries of import for
 * those modules alone. NULL if more than thresholds differ. */
typedef LtsThinLink LtsPartialLink;
LtsPartialLink *lts_forecast_imports(const LtsRun *run, const LtsSettings *settings,
                                     const GArray *modules);
void lts_partial_link_free(LtsPartialLink *link);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsPartialLink, lts_partial_link_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsForecast, lts_forecast_free)
