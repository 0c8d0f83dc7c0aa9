/* One function as text, at any point of its module's backend. */
#pragma once

#include "core/backend/workers/probe.h"

/* The function's IR at `probe->stop`, or its assembly at LTS_POINT_ASSEMBLY. `function` is the
 * symbol's name, without `.llvm.N`; a variable's works too. The text is empty if the module has
 * no body for it at that point. Of `probe`, only the link, line, inputs, module and stop count. */
char *lts_listing_make(const LtsProbe *probe, const char *function, GCancellable *cancellable,
                       GError **error);
