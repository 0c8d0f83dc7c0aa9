/* The calls that a run's rules have met, as lld's inline replay has to name them. */
#pragma once

#include "core/settings/call-rules.h"
#include "core/store/outcomes.h"

typedef struct {
  const char *rule; /* In the run's settings. */
  char *symbol;     /* The callee's, with any `.llvm.N`. */
  const LtsInline *call;
  gboolean is_followed; /* Somewhere, the rule decided it. */
  const char *hazard;   /* Why LLVM may not inline it somewhere, in its words; or NULL. */
} LtsListedCall;

typedef struct {
  LtsDecisions *decisions; /* All of the run's. */
  GPtrArray *calls;        /* LtsListedCall, by source position. */
} LtsCallList;

/* It borrows from the run. */
LtsCallList *lts_call_list_new(LtsStore *store, const LtsRun *run, GError **error);
void lts_call_list_free(LtsCallList *list);

/* Fails, and names the flag, if the program has calls but none of them a line. */
gboolean lts_call_list_check_lines(const LtsCallList *list, GError **error);

/* Replay would inline it where the run did not, past LLVM's checks. */
static inline gboolean lts_listed_call_is_unsafe(const LtsListedCall *listed) {
  return listed->is_followed && listed->hazard;
}

/* Whether a rule can be about this decision: it has a site, and its callee a name in the index. */
gboolean lts_call_is_listable(const LtsRun *run, const LtsInline *call);
/* Whether cost alone has decided it. */
static inline gboolean lts_call_is_by_cost(const LtsInline *call) {
  return call->has_cost &&
         (call->verdict == LTS_INLINE_DONE || call->verdict == LTS_INLINE_TOO_COSTLY);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsCallList, lts_call_list_free)
