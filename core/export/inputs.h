/* What an export must not replace. */
#pragma once

#include "core/store/run.h"

/* The inputs of `run`, and those of the link that `store` holds now, which can be a later one. */
GStrv lts_export_dup_input_paths(LtsStore *store, const LtsRun *run);
