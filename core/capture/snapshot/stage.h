/* A stage: a mirror of a link's inputs, and the one way in which ltoscope runs lld.
 *
 * A preloaded library (app/preload/stage.c) makes the mirror lld's file system. So no path in the
 * command, in a linker script or in an object needs rewriting, and the paths that lld puts into the
 * program and its messages are the user's. lld writes nothing into the user's folders. */
#pragma once

#include "core/base/process.h"
#include "core/capture/command/recipe.h"
#include "core/capture/snapshot/mirror.h"
#include "core/capture/snapshot/stage-protocol.h"

typedef struct {
  LtsMirror *mirror;
  char *output_name; /* For `-o`: the link's own, unless that is a device. */
  char *output;      /* Where that is in the mirror. */
  GStrv variables;   /* `NAME=VALUE`: what lld needs in its environment. None names the cache. */
} LtsStage;

/* LTS_ERROR_NOT_FOUND, naming the input, if one is no longer in the cache. */
LtsStage *lts_stage_new(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                        GError **error);
void lts_stage_free(LtsStage *stage);

typedef enum {
  LTS_STAGE_SNAPSHOT, /* lld finds only the stage's files, but can open others by name. */
  LTS_STAGE_LIVE,     /* It finds the user's files, and the stage's where those are missing. */
} LtsStageView;

/* Starts lld with `words`, the stage's output and then `extra`. It has a channel. */
LtsProcess *lts_stage_start_lld(const LtsStage *stage, const LtsConsent *consent, LtsStageView view,
                                const char *const *words, const char *const *extra, GError **error);

/* When it has ended: the paths of the files that it used in this way, some more than once. */
GPtrArray *lts_stage_list_files(const LtsStage *stage, LtsFileUse use, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsStage, lts_stage_free)
