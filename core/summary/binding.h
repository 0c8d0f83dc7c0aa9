/* A binding: what the linker said of each of a module's symbols.
 *
 * It is one byte of LtsBoundFlags for each of the summary's values, followed by an LtsAssemblyName
 * for each other symbol that module-level assembly names. That is part of the workspace format.
 */
#pragma once

#include "core/summary/summary.h"

typedef enum {
  LTS_BOUND_LISTED = 1 << 0, /* The linker sees it: it is not local, and not LLVM's own. */
  LTS_BOUND_PREVAILING = 1 << 1,
  LTS_BOUND_FINAL = 1 << 2,     /* The definition is in this program and cannot be preempted. */
  LTS_BOUND_VISIBLE = 1 << 3,   /* To native code, or exported. */
  LTS_BOUND_REDEFINED = 1 << 4, /* By --wrap, --defsym or a script. */
  LTS_BOUND_USED = 1 << 5,      /* __attribute__((used)). */
} LtsBoundFlags;

typedef struct __attribute__((packed)) {
  guint64 guid;
  guint8 flags; /* LtsBoundFlags */
} LtsAssemblyName;

/* `resolution` is as in LtsLinkedFile. */
GBytes *lts_binding_new(const LtsSummary *summary, GBytes *resolution);
