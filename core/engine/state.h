/* What the engine's phases hand to each other. Private to the engine. */
#pragma once

#include "core/backend/compile.h"
#include "core/backend/link/final-link.h"
#include "core/engine/engine.h"

typedef struct {
  LtsStore *store;
  const LtsBuild *build;
  GCancellable *cancellable;
  guint jobs;
  gboolean will_link; /* It is a build, not a plan. */
  LtsCache *cache;
  LtsWorkers *workers;
  LtsLinkLine *line;

  LtsSnapshot *snapshot;
  LtsIndex *index;
  LtsThinLink *link;
  LtsConfig *config;
  LtsBackendFiles *files;
  GPtrArray *plans;           /* LtsPlan */
  GPtrArray *units;           /* LtsUnit */
  LtsBackendResult *backends; /* One for each module. */
  GArray *tasks;              /* LtsTask, for each unit. */
  LtsFinalLink *final_link;
  LtsProgram program;

  LtsProgress progress;
  guint64 work_done;
  guint64 work_in_all;
  LtsUsage elsewhere; /* What other processes have used for the current phase. */
} LtsEngine;

typedef gboolean (*LtsPhaseFunc)(LtsEngine *engine, GError **error);

/* engine-plan.c: the phases that `plan` and `build` share. */
gboolean lts_engine_take_snapshot(LtsEngine *engine, GError **error);
gboolean lts_engine_read_summaries(LtsEngine *engine, GError **error);
gboolean lts_engine_link_thinly(LtsEngine *engine, GError **error);
gboolean lts_engine_find_reuse(LtsEngine *engine, GError **error);

/* engine-make.c: those of `build` alone. */
gboolean lts_engine_run_backends(LtsEngine *engine, GError **error);
gboolean lts_engine_link_program(LtsEngine *engine, GError **error);
/* Starts lld on its half of the final link, unless it has been. */
gboolean lts_engine_start_final_link(LtsEngine *engine, GError **error);

/* forecast.c */
LtsForecast *lts_forecast_new(LtsThinLink *link);
void lts_forecast_add(LtsForecast *forecast, const LtsUnit *unit, const char *reason);
