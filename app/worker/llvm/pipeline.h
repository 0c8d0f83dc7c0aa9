/* Between the bridge's own files. */
#pragma once

#include "app/worker/llvm/bridge.h"

#include <llvm/LTO/Config.h>

namespace lts {

/* Has the backend that `config` starts call `steps` from inside its pipelines. `plan` is null for a
 * merged module. */
void join_pipeline(llvm::lto::Config &config, const llvm::ModuleSummaryIndex *plan,
                   const LtsLlvmSteps &steps);

} // namespace lts
