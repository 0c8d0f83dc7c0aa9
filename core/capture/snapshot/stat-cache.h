/* The stat cache copies a link's files into the cache, and remembers how each looked to stat(), so
 * that a file which has not changed need not be read again. It also notices files that change
 * while lld is at work. */
#pragma once

#include "core/cache/cache.h"
#include "core/capture/command/arguments.h"
#include "core/capture/command/input.h"
#include "core/capture/command/recipe.h"

typedef struct {
  GPtrArray *saved_paths; /* Those of the inputs that were last saved. */
  GPtrArray *kept_paths;  /* Those of the files that the recipe keeps. */
  gboolean is_steady;     /* Every file copied since the watch began is as it was then. */

  /* Private. */
  const LtsRecipe *recipe;
  LtsCache *cache;
  LtsHash key;
  GBytes *note;
  GHashTable *entries; /* From path to how the file was. */
  GHashTable *kept;    /* From path to the recipe's GBytes. */
  gint64 watch_start;
} LtsStatCache;

#define LTS_RESOLVED_INPUTS "inputs that lld resolves" /* The usual purpose. */

/* Takes up what was saved for this link and `purpose`. The recipe and the cache have to outlive it.
 */
LtsStatCache *lts_stat_cache_open(const char *purpose, const LtsRecipe *recipe, LtsCache *cache);
void lts_stat_cache_free(LtsStatCache *stats);

gboolean lts_stat_cache_save(LtsStatCache *stats, GPtrArray *inputs, GError **error);

/* Copies these files, and the members of the thin archives among them, as they are now. Returns an
 * LtsInput for each, once. The recipe's kept copy stands in for a file that is gone. Devices, such
 * as /dev/null, are left out. */
GPtrArray *lts_stat_cache_copy(LtsStatCache *stats, GPtrArray *paths, GError **error);

/* Of an input that has just been copied; see input.h. */
LtsHash lts_stat_cache_get_outline(const LtsStatCache *stats, const LtsInput *input);

/* Whether there is such a file, on disk or kept. */
gboolean lts_stat_cache_has_file(const LtsStatCache *stats, const char *path);
/* The paths of those that the arguments name, directly or with -l. What scripts and objects pull
 * in is known only to lld. */
GPtrArray *lts_stat_cache_find_named(const LtsStatCache *stats, GArray *arguments);

void lts_stat_cache_begin_watch(LtsStatCache *stats);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsStatCache, lts_stat_cache_free)
