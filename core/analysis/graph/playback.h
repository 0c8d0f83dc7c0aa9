/* One module's import worklist as a graph and a series of steps over it. */
#pragma once

#include "core/analysis/graph/graph.h"
#include "core/thinlink/import/trace.h"

#define LTS_PLAYBACK_MOST_STEPS 60

typedef struct {
  guint32 arc;
  LtsFate fate; /* Of the callee, after this step. */
  LtsImportStep traced;
} LtsPlaybackStep;

typedef struct {
  LtsGraph *graph; /* NULL if there are no steps. It has not been laid out. */
  GArray *steps;   /* LtsPlaybackStep */
  guint n_in_module;
} LtsPlayback;

/* The steps are those about functions that bitcode defines. If the module has too many, they are
 * the first of those that follow from `root`, which can be LTS_NONE. */
LtsPlayback *lts_playback_new(LtsScene *scene, const LtsThinLink *link, LtsModuleId module,
                              LtsSymbolId root);
void lts_playback_free(LtsPlayback *playback);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsPlayback, lts_playback_free)
