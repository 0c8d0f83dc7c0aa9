/* The cache's size: measuring it, capping it and clearing it. */
#pragma once

#include "core/cache/cache.h"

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
