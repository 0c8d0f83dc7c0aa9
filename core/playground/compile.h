/* From a playground's sources to its objects, and to the link of those. Every call blocks. */
#pragma once

#include "core/engine/engine.h"
#include "core/playground/commands.h"

/* As lts_engine_load_recipe(). A playground that it links has to be the user's own too, or to
 * become that with `trust`. */
LtsRecipe *lts_playground_load_recipe(LtsStore *store, gboolean trust, GError **error);

/* Compiles, in parallel, each source whose text, headers or flags have changed. Of `build` it takes
 * the jobs, the progress, whose phase is "compile", and the warnings, which are given again for
 * what is not compiled. An LTS_ERROR_TOOL has all that clang said of the files that failed. */
gboolean lts_playground_compile(const LtsPlayground *playground, const LtsBuild *build,
                                GCancellable *cancellable, GError **error);

/* Compiles, and records the link in `store` unless that has it already. */
gboolean lts_playground_record(const char *folder, LtsStore *store, const LtsBuild *build,
                               GCancellable *cancellable, GError **error);

/* What precedes a build. It is lts_playground_load_recipe(), but first does the above if the link
 * is a playground's. */
LtsRecipe *lts_playground_update(LtsStore *store, gboolean trust, const LtsBuild *build,
                                 GCancellable *cancellable, GError **error);
