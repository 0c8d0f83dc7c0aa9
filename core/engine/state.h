/* What the engine's steps hand to each other. Private to the engine. */
#pragma once

#include "core/backend/compile.h"
#include "core/backend/link/final-link.h"
#include "core/engine/engine.h"
#include "core/settings/settings.h"
#include "core/summary/index.h"

typedef struct {
  LtsStore *store;
  const LtsBuild *build;
  guint jobs;
  gboolean only_plans;
  LtsBackendTools tools;

  LtsLinkLine *line;
  LtsSnapshot *snapshot;
  LtsIndex *index;
  LtsThinLink *link;
  GPtrArray *plans; /* LtsPlan */
  LtsConfig *config;
  GPtrArray *units;           /* LtsUnit */
  GArray *tasks;              /* LtsTask, for each unit. */
  LtsBackendResult *backends; /* One for each module. */
  LtsForecast *forecast;

  gboolean has_program; /* The cache had it, and so all objects too. */
  LtsFinalLink *final_link;
  LtsProgram program;
  char *linker_messages;

  LtsProgress progress;
  guint64 work_done;
  guint64 work_in_all;
  LtsMeter meter;
  GArray *phases;     /* LtsPhase */
  LtsUsage elsewhere; /* What other processes have used for the current phase. */
} LtsEngine;

typedef gboolean LtsEngineStep(LtsEngine *engine, GError **error);

/* plan.c: from the inputs to the list of what has to be compiled. */
LtsEngineStep lts_engine_take_snapshot, lts_engine_read_summaries, lts_engine_recall_types,
    lts_engine_resolve_types, lts_engine_link_thinly, lts_engine_find_reuse, lts_engine_explain,
    lts_engine_lay_out_results;

/* make.c: from that list to the objects. */
LtsEngineStep lts_engine_run_backends, lts_engine_repeat_warnings;

/* link.c: from the objects to the program. */
LtsEngineStep lts_engine_find_program, lts_engine_start_linker, lts_engine_link_program,
    lts_engine_deliver;

/* failure.c. Stores the run of `info` as failed, with as much as was decided, and adds to `failure`
 * what the thin link shows of its cause. FALSE if there is nothing to store, or no way to. */
gboolean lts_engine_keep_failure(LtsEngine *engine, LtsRunInfo *info, GError *failure);

/* full-lto.c: what lld optimizes itself. */

/* A key that covers all that lld's own optimizing depends on. */
LtsHash lts_engine_key_lld_share(const LtsEngine *engine, const char *purpose);
/* Returns whether the cache has the decisions of all full-LTO modules. */
gboolean lts_engine_recall_full_lto(LtsEngine *engine);
/* Once the final link has ended. */
LtsEngineStep lts_engine_record_full_lto;

/* Passes `messages` to the user unless it is blank. `prefix` is optional. */
void lts_engine_warn(const LtsEngine *engine, const char *prefix, const char *messages);

/* The names in per-function what-ifs, as people type them. */

/* A copy of the settings with the linker's names for all functions and modules, which is what a
 * run stores. A name is read as `why` reads it, and fails as it does there. */
LtsSettings *lts_settings_dup_resolved(const LtsSettings *settings, LtsIndex *index,
                                       GCancellable *cancellable, GError **error);

/* lts_engine_build(), for one link. */
gint64 lts_engine_build_link(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                             GError **error);
