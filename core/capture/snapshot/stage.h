/* A stage: a scratch copy of the link's folders, filled from a snapshot, for lld to run in. lld
 * reads nothing there that can change, and writes nothing into the user's folders. */
#pragma once

#include "core/capture/snapshot/mirror.h"
#include "core/capture/snapshot/snapshot.h"
#include "core/settings/settings.h"

typedef struct LtsStage LtsStage;

/* LTS_ERROR_NOT_FOUND, naming the input, if one is no longer in the cache. */
LtsStage *lts_stage_new(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                        GError **error);
void lts_stage_free(LtsStage *stage);

/* Its scratch folder holds the whole stage. */
const LtsMirror *lts_stage_get_mirror(const LtsStage *stage);
/* Where to run the command. */
const char *lts_stage_get_directory(const LtsStage *stage);
/* The absolute path of the program that it writes. The file name is the recorded one. */
const char *lts_stage_get_output(const LtsStage *stage);

/* The recorded link as a command for our lld: its knobs replaced by those of `settings`, without
 * its cache, job count and side outputs, and with `extra` at the end. */
GStrv lts_stage_dup_command(LtsStage *stage, const LtsSettings *settings, const char *const *extra,
                            GError **error);

/* lld's messages with the stage's paths turned back into the user's. */
char *lts_stage_restore_paths(const LtsStage *stage, const char *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsStage, lts_stage_free)
