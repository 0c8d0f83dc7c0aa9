/* A run of a project: its links are built one after the other, as the parts of one run. They share
 * the cache, so a backend that two of them have in common is compiled once. */
#pragma once

#include "core/engine/engine.h"
#include "core/store/targets.h"

/* lts_engine_build() does all of this. A build's own linker can also be stood in for: begin, build
 * parts with `build.whole` on a narrowed store, and finish, which builds those that are missing.
 * `failure` is optional, and fails the run instead. */
gint64 lts_project_begin_run(LtsStore *store, const LtsBuild *build, GError **error);
gboolean lts_project_finish_run(LtsStore *store, const LtsBuild *build, gint64 whole,
                                const GError *failure, GCancellable *cancellable, GError **error);

/* The settings of one link in `build`: its own knobs, with those that the build changes on top. */
LtsSettings *lts_project_dup_settings(const LtsBuild *build, const LtsRecipe *link, GError **error);

/* The `program` of a project's run is a list of its parts' programs, in the order of their names.
 * These turn an array of LtsHash into such a file of the cache, and back. A lone program stands for
 * itself. */
gboolean lts_programs_save(LtsCache *cache, GArray *programs, LtsHash *list, GError **error);
GArray *lts_programs_load(LtsCache *cache, LtsHash list);
