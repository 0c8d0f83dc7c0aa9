/* A stage: a scratch tree in which a link's inputs stand at their recorded paths, and the one way
 * in which ltoscope runs lld.
 *
 * A preloaded library (app/preload/stage.c) makes that tree lld's file system. So no path in the
 * command, in a linker script or in an object needs rewriting, and the paths that lld puts into the
 * program and its messages are the user's. lld writes nothing into the user's folders. */
#pragma once

#include "core/base/process.h"
#include "core/capture/command/input.h"
#include "core/capture/command/recipe.h"
#include "core/capture/snapshot/stage-protocol.h"

typedef struct {
  LtsScratch *scratch; /* The stage takes only names that begin with `_` in it. */
  char *root;          /* Stands for `/`. */
  char *directory;     /* Stands for the link's directory. */
  char *output_name;   /* For `-o`: the link's own, unless that is a device. */
  char *output;        /* Where that is in the stage. */
  GStrv variables;     /* `NAME=VALUE`: what lld needs in its environment. None names the cache. */
  LtsProcess *lld;     /* The last that was started. It has a channel. */
  LtsProcessResult result;
  /* Once lld has succeeded: the paths that it has used in each way, some more than once. */
  GPtrArray *read;
  GPtrArray *missed;
  GPtrArray *written;
} LtsStage;

/* LTS_ERROR_NOT_FOUND, naming the input, if one is no longer in the cache. */
LtsStage *lts_stage_new(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                        GError **error);
void lts_stage_free(LtsStage *stage);

char *lts_stage_dup_place(const LtsStage *stage, const char *path);

typedef enum {
  LTS_STAGE_SNAPSHOT, /* lld finds only the stage's files, but can open others by name. */
  LTS_STAGE_LIVE,     /* It finds the user's files, and the stage's where those are missing. */
} LtsStageView;

/* Starts lld with `words`, the stage's output and then `extra`. */
gboolean lts_stage_start_lld(LtsStage *stage, const LtsConsent *consent, LtsStageView view,
                             GStrv words, const char *const *extra, GError **error);
/* If lld fails, the error has `what` and its messages. */
gboolean lts_stage_wait(LtsStage *stage, const char *what, GCancellable *cancellable,
                        GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsStage, lts_stage_free)
