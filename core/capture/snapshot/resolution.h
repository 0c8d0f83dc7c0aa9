/* Asks lld which files a link reads and how it resolves their symbols. It compiles nothing. */
#pragma once

#include "core/base/usage.h"
#include "core/capture/command/input.h"
#include "core/capture/command/recipe.h"

typedef struct {
  char *name;
  GBytes *symbols; /* `SYMBOL,FLAGS\n` for each. */
} LtsResolvedFile;

typedef struct {
  GPtrArray *paths;      /* Of the files that it read, some more than once. */
  GPtrArray *missed;     /* Of those that it looked for in vain. */
  GPtrArray *resolution; /* LtsResolvedFile */
  LtsUsage usage;
} LtsResolved;

/* lld reads the user's files, and the cache's copies of those in `kept` (LtsInput). */
gboolean lts_resolve(const LtsRecipe *recipe, GPtrArray *kept, LtsCache *cache,
                     LtsResolved *resolved, GCancellable *cancellable, GError **error);
void lts_resolved_clear(LtsResolved *resolved);

/* Reads what lld writes under --save-temps=resolution: for each bitcode file a line with its name,
 * then `-r=NAME,SYMBOL,FLAGS` for each of its symbols. Returns an array of LtsResolvedFile. */
GPtrArray *lts_resolution_parse(GBytes *text, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsResolved, lts_resolved_clear)
