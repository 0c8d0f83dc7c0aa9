/* The module as it is after importing. No knob of the inliner changes it, and reading it again
 * takes a fraction of the time that importing does. */
#pragma once

#include "app/worker/llvm/bridge.h"
#include "app/worker/reuse/kept.h"

typedef struct {
  GBytes *bitcode;
  const char *const *statics; /* As the module had them before its plan was applied. */
  guint32 name_counter;
} LtsImported;

/* NULL if it has not been kept. Free it with lts_decoded_free(). */
LtsImported *lts_imported_load(LtsKept *kept, const LtsCompileRequest *job);

/* Keeps the module; or, if `earlier` is not NULL, checks that against it. */
void lts_imported_keep(LtsKept *kept, const LtsCompileRequest *job, LLVMModuleRef module,
                       const char *const *statics, const LtsImported *earlier);

/* Of the flags from which LLVM makes its target machine. It does so before importing, so a module
 * whose imports change them has a machine that neither its bitcode nor a step's key tells of. */
guint64 lts_imported_digest_machine(LLVMModuleRef module);
