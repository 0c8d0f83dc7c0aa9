/* A build in a process of its own.
 *
 * The kernel accounts memory and CPU time by the process, and a child begins with its parent's
 * peak. So a caller that holds more than the build, as the window does, has a subprocess run it:
 * the run is then measured as `ltoscope build` would measure it.
 */
#pragma once

#include "core/engine/engine.h"

/* As lts_engine_build(). The recipe is the workspace's, and `printed` is NULL. */
gint64 lts_build_in_subprocess(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                               GError **error);

/* The child's side: does the build that it is asked for on its channel, and answers there. */
gboolean lts_serve_build(GCancellable *cancellable, GError **error);
