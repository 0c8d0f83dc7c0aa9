/* Probes: compile one module of a stored run again, on the side, to look at it. A probe never
 * makes an object that a program is linked from, so it may use options that change the code. */
#pragma once

#include "core/backend/workers/outcome.h"
#include "core/capture/command/link-line.h"
#include "core/thinlink/thinlink.h"

typedef enum {
  LTS_POINT_LOADED, /* The module as the compiler wrote it. */
  LTS_POINT_IMPORTED,
  LTS_POINT_OPTIMIZED,
  LTS_POINT_ASSEMBLY,
  LTS_POINT_OBJECT,
} LtsPoint;

typedef struct {
  const LtsThinLink *link; /* With the settings to compile under: the run's, or a what-if's. */
  const LtsLinkLine *line;
  GPtrArray *inputs; /* The run's LtsInput array. */
  LtsModuleId module;
  LtsPoint stop;                   /* How far to go. */
  const char *const *llvm_options; /* Added to the link's, such as -inline-cost-full. Optional. */
  const char *passes;              /* A pipeline to run where it stops; it prints to `messages`. */
  gboolean want_product;           /* Bitcode at an IR point, else assembly or the object. */
  const char *listing; /* A function's name: the product is then its IR or assembly, as text. */
  gboolean want_trace; /* Time every pass on every function. */
} LtsProbe;

typedef struct {
  LtsOutcome *outcome; /* As much as was reached. */
  GBytes *product;
  GBytes *trace;  /* In Chrome's trace format. */
  char *messages; /* What LLVM printed. */
} LtsProbeResult;

/* LTS_ERROR_NOT_FOUND if the run's bitcode is no longer in the cache. Check the workspace's trust
 * first: a link line can load a plugin. */
gboolean lts_probe_run(const LtsProbe *probe, LtsProbeResult *result, GCancellable *cancellable,
                       GError **error);
void lts_probe_result_clear(LtsProbeResult *result);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsProbeResult, lts_probe_result_clear)
