/* The links of a build that has nothing to do. Each build system has to be asked in its own way. */
#pragma once

#include "core/capture/record/watch.h"

/* Each takes the command by which that tool builds. Make has to be GNU Make 4.3 or later. */
gboolean lts_cargo_find_links(LtsLinkSearch *search, const LtsUserCommand *cargo, GError **error);
gboolean lts_make_find_links(LtsLinkSearch *search, const LtsUserCommand *make, GError **error);
gboolean lts_ninja_find_links(LtsLinkSearch *search, const LtsUserCommand *ninja, GError **error);

/* A listing is an array of the steps that a build system shows without running them. This adds each
 * line of `script`, which a shell would run there. `environment` is NULL for ours. */
void lts_listing_add(GPtrArray *listing, const char *directory, GStrv environment,
                     const char *script);

/* Writes nothing into the build's folders. A link that cannot run is the search's `why_not`, as an
 * LTS_ERROR_TOOL. */
gboolean lts_listing_find_links(GPtrArray *listing, LtsLinkSearch *search, GError **error);
