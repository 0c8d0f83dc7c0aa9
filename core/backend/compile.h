/* Runs the backends that cannot be reused: in parallel, the longest first. */
#pragma once

#include "core/backend/reuse/reuse.h"

typedef struct {
  const LtsBackendTools *tools;
  gboolean fresh;    /* Reuse no function, and keep none. */
  gboolean checks;   /* Compile all that could be reused too, and fail if it differs. */
  LtsModuleId first; /* Its unit goes before the longest; or LTS_NONE. */
  void (*finished)(const LtsTask *task, gpointer data);
  gpointer data;
  GPtrArray *hosts; /* LtsHost, checked. If there are any, they take the place of the workers. */
} LtsCompilation;

/* Completes each LtsTask that is not reused. What has finished stays in the cache on failure. */
gboolean lts_compile_tasks(const LtsCompilation *compilation, GArray *tasks, GError **error);
