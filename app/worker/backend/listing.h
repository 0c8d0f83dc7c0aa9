/* Cuts one definition out of a module and of its assembly: see core/backend/workers/listing.h. */
#pragma once

#include "app/worker/backend/recorder.h"

typedef struct LtsLister LtsLister;

/* `name` is without `.llvm.N`. `guid` tells namesakes apart; with 0 the first will do. */
LtsLister *lts_lister_new(LLVMModuleRef module, const char *name, guint64 guid,
                          LtsRecorder *recorder);
/* `assembly` is what became of that module. */
void lts_lister_add_assembly(LtsLister *lister, const char *assembly, GBytes *outcome);
GBytes *lts_lister_encode(const LtsLister *lister);
