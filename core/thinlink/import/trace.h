/* The import worklist of one module, step by step, for a person to follow. */
#pragma once

#include "core/thinlink/trace.h"

/* One call or reference that the pass looked at, or a function that it took off the worklist. */
typedef struct {
  LtsTraceAction action;
  /* With this call's caller, budget and threshold. A function from the worklist is its own caller.
   */
  LtsImport decision;
  LtsDefId function; /* The one being looked at: the caller, unless that is a variable. */
  guint32 parent;    /* The step that gave it its budget; LTS_NONE for the module's own. */
  guint32 handed_on; /* The budget with which this step put its callee on the worklist. */
  guint32 n_waiting; /* Functions on the worklist afterwards. */
  guint32 top;       /* The step that put the last of those there, or LTS_NONE. */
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
