/* The links among the commands that a build system lists without running them. */
#pragma once

#include "core/capture/record/watch.h"

/* An empty array for lts_listing_add(). */
GPtrArray *lts_listing_new(void);
/* Adds each line of `script`, which a shell would run there. `environment` is NULL for ours. */
void lts_listing_add(GPtrArray *listing, const char *directory, GStrv environment,
                     const char *script);

/* Writes nothing into the build's folders. A link that cannot run is the search's `why_not`, as an
 * LTS_ERROR_TOOL. */
gboolean lts_listing_find_links(GPtrArray *listing, LtsLinkSearch *search, GError **error);
