/* What LLVM gives a meaning by name, and we know to reach no further than a step's key. */
#pragma once

#include "app/worker/llvm/step.h"

/* An LtsLlvmKnows. */
bool lts_known_has(LtsLlvmNamed what, LtsLlvmText name, LtsLlvmText value);
bool lts_known_has_intrinsic(const char *name);

/* Whether the analysis holds nothing of a body, so that no pass can tell if it is cached. */
bool lts_known_is_stateless(LtsLlvmText analysis);
