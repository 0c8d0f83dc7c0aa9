/* The cache under $XDG_CACHE_HOME/ltoscope. It can be deleted at any time.
 *
 * A *file* is named by the hash of its content: snapshots of inputs, objects, programs. A *note*
 * is a small value named by a key that the caller computes. Both appear atomically and are checked
 * when read, so a damaged entry counts as a missing one. Several builds can use the cache at once,
 * and one LtsCache can be used from several threads.
 */
#pragma once

#include "core/base/error.h"
#include "core/base/hash.h"

typedef struct LtsCache LtsCache;

/* While the cache is open, nothing that it hands out is pruned. */
LtsCache *lts_cache_open(GError **error);
/* Prunes the least recently used entries if the cache has outgrown its cap. */
void lts_cache_close(LtsCache *cache);
/* Whether its folder has been deleted since it was opened. It then has to be opened again. */
gboolean lts_cache_was_deleted(const LtsCache *cache);

gboolean lts_cache_save_file(LtsCache *cache, GBytes *bytes, LtsHash *content, GError **error);
/* NULL if the file is missing or damaged. Counts as a use. */
GBytes *lts_cache_load_file(LtsCache *cache, LtsHash content);
/* Whether the file is there and has not been written to, without reading it. Counts as a use. */
gboolean lts_cache_has_file(LtsCache *cache, LtsHash content);
/* An absolute path, for hard links and other processes. Never write through it. */
char *lts_cache_dup_file_path(LtsCache *cache, LtsHash content);

gboolean lts_cache_save_note(LtsCache *cache, LtsHash key, GBytes *value, GError **error);
/* NULL if the note is missing or damaged. Counts as a use. The data is aligned to 8 bytes. */
GBytes *lts_cache_load_note(LtsCache *cache, LtsHash key);

/* For packs.h. A value ends with a seal, which ties it to its key. */
LtsHash lts_cache_seal(LtsHash key, const void *value, gsize size);
/* A descriptor to read and write, or -1. Counts as a use. */
int lts_cache_open_index(LtsCache *cache);

/* Reports as LTS_ERROR_NOT_FOUND that the entry for `name` is gone, and returns FALSE. */
gboolean lts_fail_uncached(GError **error, const char *name);

#define LTS_CACHE_USUAL_CAP G_GUINT64_CONSTANT(5000000000)

typedef struct {
  const char *path; /* Borrowed from the cache. */
  guint64 n_entries;
  guint64 bytes;
  guint64 cap_bytes;
} LtsCacheSurvey;

/* Looks at every entry. */
LtsCacheSurvey lts_cache_survey(LtsCache *cache);

/* These two prune at once, so they are for a cache that has handed nothing out. While a build has
 * the cache open, a lower cap takes effect when that build ends, and clearing is refused. */
gboolean lts_cache_set_cap(LtsCache *cache, guint64 bytes, GError **error);
gboolean lts_cache_clear(LtsCache *cache, GError **error);

/* An empty folder on the cache's file system. It is removed when it is freed or, if its owner is
 * killed, by the next process that opens the cache. */
typedef struct LtsScratch LtsScratch;

LtsScratch *lts_scratch_new(LtsCache *cache, GError **error);
const char *lts_scratch_get_path(const LtsScratch *scratch);
void lts_scratch_free(LtsScratch *scratch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsCache, lts_cache_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsScratch, lts_scratch_free)
