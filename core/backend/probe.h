/* Probes: compile one module of a stored run again, on the side, to look at it. A probe never
 * makes an object that a program is linked from, so it may use options that change the code. */
#pragma once

#include "core/backend/workers/workers.h"
#include "core/capture/command/consent.h"
#include "core/capture/command/link-line.h"
#include "core/thinlink/thinlink.h"

typedef struct {
  const LtsThinLink *link; /* With the settings to compile under: the run's, or a what-if's. */
  const LtsLinkLine *line;
  const char *directory; /* The link's. */
  GPtrArray *inputs;     /* The run's LtsInput array. */
  LtsModuleId module;
  LtsPoint stop;                   /* How far to go. */
  const char *const *llvm_options; /* Added to the link's, such as -inline-cost-full. Optional. */
  const char *listing;             /* These three are as in LtsCompileRequest. */
  gboolean want_product;
  gboolean want_trace;
} LtsProbe;

/* The reply has an LtsCompileAnswer. LTS_ERROR_NOT_FOUND if the run's inputs are no longer in the
 * cache. */
LtsReply *lts_probe_run(const LtsProbe *probe, const LtsConsent *consent, LtsCache *cache,
                        GCancellable *cancellable, GError **error);
