/* Which calls matter to a loop: the one that kept it from being vectorized, or those that were
 * inlined into one that is. The vectorizer's remarks name neither, so the optimized IR is read. */
#pragma once

#include "app/worker/backend/recorder.h"

typedef struct {
  const char *function; /* As LLVM names it. Equal names are one pointer. */
  gboolean is_call;     /* The vectorizer refused it for a call, at this place. */
  guint line;
  guint column;
} LtsLoopVerdict;

/* Sets the `callee` of each LtsLoop, which has a verdict at the same position, and fills
 * `vector_sites` as trees.h wants it. */
void lts_loop_bodies_inspect(LLVMModuleRef module, GArray *loops, const GArray *verdicts,
                             GHashTable *vector_sites, LtsRecorder *recorder);
