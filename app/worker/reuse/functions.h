/* Reuse by function: a step whose key was seen before, in any module or run, is not taken again.
 * key.h has what a key covers, and ../llvm/step.h what a step is. */
#pragma once

#include "app/worker/llvm/step.h"
#include "app/worker/reuse/kept.h"

typedef struct LtsFunctionReuse LtsFunctionReuse;

/* It borrows what it is given, and counts in `counts`. */
LtsFunctionReuse *lts_function_reuse_new(LtsKept *kept, gboolean is_merged,
                                         LtsLlvmListener *listener, LtsStepCounts *counts);

void lts_function_reuse_take(LtsFunctionReuse *reuse, LtsLlvmStep *step);
