/* The calls that remain for the code generator, held against the inliner's decisions. */
#pragma once

#include "app/worker/inline/chains.h"

/* Gives each decision its end, and records the calls that no refusal accounts for. `bodies`
 * has the GUID of each function that the inliner had a body of: imported ones are gone by now. */
void lts_remains_record(LtsRecorder *recorder, LtsChains *chains, GHashTable *bodies,
                        LLVMModuleRef module);
