/* Through which inlined functions did a call get to where it is?
 *
 * Debug info has the whole chain. Without it, only what the inliner has done since it took up the
 * caller is known: other passes then copy, merge and replace calls unseen.
 */
#pragma once

#include "app/worker/backend/recorder.h"

typedef struct LtsChains LtsChains;

/* It adds to the frames of the recorder's outcome. */
LtsChains *lts_chains_new(LtsRecorder *recorder);

/* Sets the place of `decision`, and its chain. */
void lts_chains_locate(LtsChains *chains, LLVMValueRef call, LtsInline *decision);

/* Before a call that may be inlined, and straight after one that was. */
void lts_chains_mark(LtsChains *chains, LLVMValueRef call);
void lts_chains_add_inlined(LtsChains *chains, const LtsInline *decision);

/* When another pass may have run. */
void lts_chains_forget_calls(LtsChains *chains);

/* The call's site for inline replay. Empty if it has none, or if a list could not hold it. */
const char *lts_chains_keep_site(const LtsChains *chains, LLVMValueRef call);
