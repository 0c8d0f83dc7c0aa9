/* A run, written out as a folder. */
#pragma once

#include "core/base/output.h"
#include "core/store/run.h"

/* What no export may replace: the inputs of `run`, and those of the link that `store` holds now. */
GStrv lts_export_dup_input_paths(LtsStore *store, const LtsRun *run);

/* `src/libgit.a(strbuf.o)` as the 7th of 300 modules is `007-strbuf.o`: the number keeps namesakes
 * apart, and makes the files sort in link order. NULL for a module without an object of its own. */
char *lts_objects_dup_name(const LtsRun *run, LtsModuleId module);

/* One native object for each backend, in place of an earlier export's. It refuses a folder with any
 * other file that is named like one, since that would either be lost or be taken for part of the
 * run. */
gboolean lts_objects_export(const LtsRun *run, const char *path, GStrv inputs, GError **error);

#define LTS_PLANS_PARTS "thinlto.d"
#define LTS_PLANS_LINK LTS_PLANS_PARTS "/link"

/* A folder that builds anywhere, with Ninja, stock clang and lld:
 *
 *   build.ninja
 *   thinlto.d/bitcode/   each module, with its plan (.thinlto.bc) and its sources (.imports)
 *   thinlto.d/objects/   what clang makes of them
 *   thinlto.d/link/      the recorded link: all its inputs, its arguments and its distributor
 *
 * `path` must be new or empty. `launcher` is shell text to put before each backend's command, or
 * NULL. */
gboolean lts_plans_export(const LtsRun *run, const char *path, const char *launcher,
                          GCancellable *cancellable, GError **error);

/* plans-link.c. Writes LTS_PLANS_LINK but for its list of objects. Its script `run` then links the
 * program. `root` receives the folder that stands for `/`. */
gboolean lts_plans_export_link(const LtsRun *run, LtsCache *cache, const LtsOutputFolder *folder,
                               char **root, GError **error);

/* plans-flags.c. The files that they name are those below `root`. With `includes`, the run's
 * assembly includes files. */
GStrv lts_plans_dup_clang_flags(const LtsRun *run, const char *root, gboolean includes);
