/* A playback: the steps of one stage of the link, in the order in which they were taken. It never
 * changes, so threads can share it. report/steps/ has the words for it. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/thinlink/import/trace.h"

typedef enum {
  LTS_PLAYBACK_LIVENESS,
  LTS_PLAYBACK_IMPORTS, /* Of one module. */
  LTS_PLAYBACK_SCOPE,
  LTS_PLAYBACK_INLINER, /* Of one backend. */
  LTS_N_PLAYBACK_STAGES,
} LtsPlaybackStage;

/* The words by which a look names the stages. */
extern const char *const lts_playback_stage_names[LTS_N_PLAYBACK_STAGES];

static inline gboolean lts_playback_stage_has_modules(LtsPlaybackStage stage) {
  return stage == LTS_PLAYBACK_IMPORTS || stage == LTS_PLAYBACK_INLINER;
}

typedef struct {
  LtsScene *scene;
  LtsThinLink *link; /* The inliner's steps are the run's, and so is their link. */
  LtsPlaybackStage stage;
  LtsModuleId module; /* LTS_NONE in a stage of the whole program. */
  guint n_steps;
  LtsOutcome *outcome; /* Of the inliner. */
  /* Private. */
  GArray *trace;
  GArray *visits;  /* Steps: the first of each visit. */
  GArray *gains;   /* Steps: see lts_playback_count_gains(). */
  GArray *removed; /* Steps: in liveness, those that leave the worklist; in scope, promotions. */
  GArray *exports; /* Steps, by module and then in order. */
} LtsPlayback;

/* What a step comes to. */
typedef enum {
  LTS_EFFECT_NONE,
  LTS_EFFECT_GRANTED, /* Live, imported, exported or inlined. */
  LTS_EFFECT_DENIED,  /* Dead, refused or dropped. */
  LTS_EFFECT_PROMOTED,
  LTS_EFFECT_INTERNALIZED,
} LtsStepEffect;

typedef struct {
  LtsTraceAction action;
  LtsStepEffect effect;
  LtsSymbolId symbol; /* LTS_NONE for a function that the optimizer made. */
  LtsSymbolId user;   /* What calls it or refers to it, or LTS_NONE. */
  /* The record: one of the three. */
  const LtsLinkStep *traced;
  const LtsImportStep *import;
  const LtsInline *call;
} LtsPlaybackStep;

typedef struct {
  LtsStore *store; /* For the inliner. */
  LtsScene *scene;
  LtsThinLink *link; /* The run's, or that of a what-if. */
  LtsPlaybackStage stage;
} LtsPlaybackSource;

/* `module` counts only in a stage that has modules. */
LtsPlayback *lts_playback_new(const LtsPlaybackSource *source, LtsModuleId module, GError **error);
/* That of the first module with steps, from `module` on in the `direction` 1 or -1. Without one
 * it is NULL, and there is no error. */
LtsPlayback *lts_playback_new_from(const LtsPlaybackSource *source, LtsModuleId module,
                                   int direction, GError **error);
/* The same from that end of all modules. Without one, it has no steps. */
LtsPlayback *lts_playback_new_first(const LtsPlaybackSource *source, int direction, GError **error);
/* The one with a step about the symbol: of `module` if that has one, or else of the first module
 * that decides on it, or else of its own. `caller` and `module` can be LTS_NONE. */
LtsPlayback *lts_playback_new_about(const LtsPlaybackSource *source, LtsSymbolId symbol,
                                    LtsSymbolId caller, LtsModuleId module, GError **error);
void lts_playback_free(LtsPlayback *playback);

/* Steps count from 0. */
LtsPlaybackStep lts_playback_get_step(const LtsPlayback *playback, guint number);
/* The step that settles the symbol's fate or, with `caller`, is about that call. For a symbol that
 * only makes calls here, the first of those. LTS_NONE if there is none. */
guint lts_playback_find(const LtsPlayback *playback, LtsSymbolId symbol, LtsSymbolId caller);

/* A visit: the steps in a row that look at one function or module, or at the roots. */
typedef struct {
  guint number;
  guint first;
  guint end;
} LtsVisit;

LtsVisit lts_playback_get_visit(const LtsPlayback *playback, guint step);
/* The rest is about the state after a step. Symbols that are live, imported or internalized, or
 * calls that are inlined: */
guint lts_playback_count_gains(const LtsPlayback *playback, guint step);
guint lts_playback_count_promotions(const LtsPlayback *playback, guint step);
/* Returns the length of the worklist, and fills in the steps that put its first `most` entries
 * there, the next to be taken first. In scope it is the export list of the step's module, the
 * latest first. For the inliner it is the first step of each visit that is still to come. */
guint lts_playback_list_waiting(const LtsPlayback *playback, guint step, guint *steps, guint most);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsPlayback, lts_playback_free)
