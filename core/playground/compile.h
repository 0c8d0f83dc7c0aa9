/* From a playground's sources to its objects, and to the link of those. Every call blocks. */
#pragma once

#include "core/engine/engine.h"
#include "core/playground/playground.h"

/* The folder of the playground that `recipe` links, or NULL. A link that the user has recorded in
 * such a folder is not the playground's. */
const char *lts_playground_find(const LtsRecipe *recipe);

/* As they are run in its folder. They fail if the flags' quotes do not match. */
GStrv lts_playground_dup_compile_command(const LtsPlayground *playground, const char *source,
                                         GError **error);
GStrv lts_playground_dup_link_command(const LtsPlayground *playground, GError **error);

/* Compiles, in parallel, each source whose text, headers or flags have changed. Of `build` it takes
 * the jobs, the progress, whose phase is "compile", and the warnings, which are given again for
 * what is not compiled. An LTS_ERROR_TOOL has all that clang said of the files that failed. */
gboolean lts_playground_compile(const LtsPlayground *playground, const LtsBuild *build,
                                GCancellable *cancellable, GError **error);

/* Compiles, and records the link in `store` unless that has it already. */
gboolean lts_playground_record(const char *folder, LtsStore *store, const LtsBuild *build,
                               GCancellable *cancellable, GError **error);

/* What precedes a build: does that if the workspace's link is a playground's, and else nothing.
 * Both have to be the user's own, or to become that with `trust`. */
gboolean lts_playground_update(LtsStore *store, gboolean trust, const LtsBuild *build,
                               GCancellable *cancellable, GError **error);
