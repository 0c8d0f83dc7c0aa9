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
  guint32 parent;     /* The step that gave the caller its budget; LTS_NONE for the module's own. */
} LtsImportStep;

/* Returns LtsImportStep, in order, under the link's settings. */
GArray *lts_thin_link_trace_imports(const LtsThinLink *link, LtsModuleId module);
/* Returns LtsImport: the calls that gave a callee its threshold, from the call of it back to one
 * that the module's own code makes. The module's list cannot tell: a hot call can replace a
 * function's entry with one that hands on less budget than its callees already have. */
GArray *lts_thin_link_trace_path(const LtsThinLink *link, LtsModuleId module, LtsSymbolId callee);

/* The knob that multiplies such a call's threshold, or LTS_N_KNOBS. */
LtsKnob lts_hotness_get_multiplier(LtsHotness hotness);
/* The knob by which the budget decays on its way through such a call. */
LtsKnob lts_hotness_get_decay(LtsHotness hotness);
