/* The order in which LLVM's importer visits a module's definitions. */
#pragma once

#include "core/summary/index.h"

/* Returns the module's `summary.n_defs` definitions. */
LtsDefId *lts_visit_order_new(const LtsIndex *index, LtsModuleId module);
