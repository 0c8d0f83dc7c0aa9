/* The text that a run was compiled from, or else what is known of the file as it is now. */
#pragma once

#include "core/analysis/code/code.h"

#define LTS_SOURCE_MOST_BYTES (16 << 20)

/* `module` is one that was compiled from the file, or LTS_NONE. */
char *lts_source_file_read(const LtsCodeQuery *query, const LtsCodeFile *file, LtsModuleId module,
                           LtsSourceState *state, GError **error);
