/* A run as a folder that builds anywhere, with Ninja, stock clang and lld:
 *
 *   build.ninja
 *   thinlto.d/bitcode/   each module, with its plan (.thinlto.bc) and its sources (.imports)
 *   thinlto.d/objects/   what clang makes of them
 *   thinlto.d/link/      the recorded link: all its inputs, its arguments and its distributor
 */
#pragma once

#include "core/base/output.h"
#include "core/store/run.h"

#define LTS_PLANS_PARTS "thinlto.d"
#define LTS_PLANS_LINK LTS_PLANS_PARTS "/link"

/* `path` must be new or empty. `launcher` is shell text to put before each backend's command, or
 * NULL. Where lld planned the run, its link line is run again. */
gboolean lts_plans_export(const LtsRun *run, const LtsConsent *consent, const char *path,
                          const char *launcher, GCancellable *cancellable, GError **error);

/* plans-link.c. Writes LTS_PLANS_LINK but for its list of objects. Its script `run` then links the
 * program. `root` receives the folder that stands for `/`. */
gboolean lts_plans_export_link(const LtsRun *run, LtsCache *cache, const LtsOutputFolder *folder,
                               char **root, GError **error);

/* plans-flags.c. The files that they name are those below `root`. With `includes`, the run's
 * assembly includes files. */
GStrv lts_plans_dup_clang_flags(const LtsRun *run, const char *root, gboolean includes);
