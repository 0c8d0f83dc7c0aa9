/* The cache's folder, as cache.c, cache-upkeep.c and scratch.c share it.
 *
 *   files/HASH   notes/KEY   the entries; an entry's modification time is its last use
 *   scratch/X    a folder that its owner keeps locked
 *   size   cap   a number of bytes each
 *
 * Whoever has the cache open holds a shared lock on the folder. Pruning needs the exclusive lock,
 * so it falls to the last one out.
 */
#pragma once

#include "core/cache/cache.h"

struct LtsCache {
  char *path;
  int root; /* The folder, locked. */
  GMutex mutex;
  LtsScratch *drafts; /* Where entries are written before they appear; made on first need. */
  guint n_drafts;
  guint64 added_bytes; /* Since it was opened. */
};

/* What an entry of `size` bytes takes on a usual file system. */
static inline guint64 lts_cache_round_to_blocks(guint64 size) {
  return (size + 4095) / 4096 * 4096;
}

/* Adds what this opening wrote to the running size, and prunes if that is over the cap. */
void lts_cache_settle(LtsCache *cache);

/* Removes the scratch folders whose owners are dead, and says whether there were any. */
gboolean lts_scratch_sweep(LtsCache *cache);
