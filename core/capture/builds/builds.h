/* The links of a build that has nothing to do. Each build system has to be asked in its own way. */
#pragma once

#include "core/capture/record/watch.h"

/* Each takes the command by which that tool builds. Make has to be GNU Make 4.3 or later. */
gboolean lts_cargo_find_links(LtsLinkSearch *search, const LtsUserCommand *cargo, GError **error);
gboolean lts_make_find_links(LtsLinkSearch *search, const LtsUserCommand *make, GError **error);
gboolean lts_ninja_find_links(LtsLinkSearch *search, const LtsUserCommand *ninja, GError **error);

/* These add to a listing: all of Ninja's steps, and the recipes of Make's bitcode files. */
gboolean lts_ninja_list_steps(LtsLinkSearch *search, const LtsUserCommand *ninja,
                              GPtrArray *listing, GError **error);
gboolean lts_make_list_compiles(LtsLinkSearch *search, const LtsUserCommand *make,
                                GPtrArray *listing, GError **error);

/* A listing is an array of the steps that a build system shows without running them. This adds each
 * line of `script`, which a shell would run there. `environment` is NULL for ours. */
void lts_listing_add(GPtrArray *listing, const char *directory, GStrv environment,
                     const char *script);

/* Writes nothing into the build's folders. A link that cannot run is the search's `why_not`, as an
 * LTS_ERROR_TOOL. */
gboolean lts_listing_find_links(GPtrArray *listing, LtsLinkSearch *search, GError **error);

/* A step's command, as a shell expands it. */
GStrv lts_listing_expand(const LtsBuildCall *step, GCancellable *cancellable, GError **error);
