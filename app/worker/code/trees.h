/* What was inlined into each function of an object, by its debug info. */
#pragma once

#include "app/worker/backend/recorder.h"
#include "core/backend/workers/code-facts.h"
#include "core/formats/elf.h"

/* Names a call in a function. GUIDs are hashes, so this is one too. */
static inline gpointer lts_site_key(guint64 function, guint line, guint column) {
  return GSIZE_TO_POINTER(function + ((guint64)line << 20) + column);
}

/* Adds the facts' nodes. The recorder has the inliner's decisions. `vector_sites` is the set of the
 * inlined calls that stand in vectorized loops, each under the function that it ended up in. */
void lts_trees_read(const LtsElf *object, LtsRecorder *recorder, GHashTable *vector_sites,
                    LtsCodeFacts *facts);
