/* The calls that remain for the code generator, held against the inliner's decisions. */
#pragma once

#include "app/worker/inline/chains.h"

/* Gives each decision its end, and records the calls that no refusal accounts for. */
void lts_remains_record(LtsRecorder *recorder, LtsChains *chains, LLVMModuleRef module);
