/* The passes of the thin link, step by step, for a person to follow.
 *
 * A pass that is given a trace notes each step as it takes it. A build gives it none, so a trace is
 * had by running that pass again on what the link had before it. For imports see import/trace.h.
 */
#pragma once

#include "core/thinlink/thinlink.h"

typedef enum {
  /* Liveness. */
  LTS_TRACE_ROOT,    /* `reason` is its LtsLiveness. */
  LTS_TRACE_REACHED, /* For these three, it is an LtsUse. */
  LTS_TRACE_LIVE_ALREADY,
  LTS_TRACE_NATIVE, /* The use leads to native code, and so keeps no bitcode alive. */
  LTS_TRACE_DEAD,
  /* Liveness and imports. */
  LTS_TRACE_VISITED, /* It leaves the worklist. */
  /* Imports. */
  LTS_TRACE_FRUITLESS, /* It leaves the worklist, and is not looked at again. */
  LTS_TRACE_DECIDED,   /* The first decision, or a new one under a higher threshold. */
  LTS_TRACE_REVISITED, /* Imported already; with more budget, its own calls are looked at again. */
  LTS_TRACE_SKIPPED,   /* Seen before, under a threshold at least as high. */
  /* Scope. */
  LTS_TRACE_EXPORTED, /* `by` is the first module that imports it. */
  LTS_TRACE_NEEDED,   /* Exported, since `by` is imported and names it. */
  LTS_TRACE_SCOPED,   /* For these three, `reason` is its LtsScope from now on. */
  LTS_TRACE_OUTVOTED, /* The linker chose another copy. */
  LTS_TRACE_MERGED,
  /* Not of the thin link: a decision of a backend's inliner. */
  LTS_TRACE_WEIGHED,
  LTS_N_TRACE_ACTIONS,
} LtsTraceAction;

typedef enum {
  LTS_USE_CALL,
  LTS_USE_REFERENCE,
  LTS_USE_ALIAS,
} LtsUse;

typedef struct {
  guint8 action; /* LtsTraceAction */
  guint8 reason;
  guint32 subject; /* A symbol in liveness, and a definition in scope. */
  LtsDefId by;     /* The definition that uses it, or LTS_NONE. */
} LtsLinkStep;

/* `trace` is optional. */
static inline void lts_trace_add(GArray *trace, LtsTraceAction action, guint reason,
                                 guint32 subject, guint32 by) {
  if (G_UNLIKELY(trace))
    g_array_append_vals(trace, &(LtsLinkStep){(guint8)action, (guint8)reason, subject, by}, 1);
}

/* These return LtsLinkStep, in order: none in the mode `none`, which has no such passes. */
GArray *lts_thin_link_trace_liveness(const LtsThinLink *link);
/* Exports, promotion and internalization, prevailing copies, and internalization in partitions. */
GArray *lts_thin_link_trace_scope(const LtsThinLink *link);
