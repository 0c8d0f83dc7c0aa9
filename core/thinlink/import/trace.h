/* The import worklist of one module, step by step, for a person to follow. */
#pragma once

#include "core/thinlink/thinlink.h"

typedef enum {
  LTS_TRACE_DECIDED,   /* The first decision, or a new one under a higher threshold. */
  LTS_TRACE_REVISITED, /* Imported already; with more budget, its own calls are looked at again. */
  LTS_TRACE_SKIPPED,   /* Seen before, under a threshold at least as high. */
} LtsTraceAction;

/* One call or reference that the pass looked at. */
typedef struct {
  LtsTraceAction action;
  LtsImport decision; /* With this call's caller, budget and threshold. */
  guint32 n_waiting;  /* Functions on the worklist afterwards. */
} LtsImportStep;

/* Returns LtsImportStep, in order, under the link's settings. */
GArray *lts_thin_link_trace_imports(const LtsThinLink *link, LtsModuleId module);
