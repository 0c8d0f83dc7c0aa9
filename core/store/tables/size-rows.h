/* Writes the bytes of a program, and the facts of a backend's code. */
#pragma once

#include "core/backend/workers/code-facts.h"
#include "core/cache/cache.h"
#include "core/store/tables/writer.h"

/* `sizes` is a packed LtsProgramSizes in the cache. Returns its share. */
gint64 lts_size_rows_write(LtsWriter *writer, LtsCache *cache, LtsHash sizes);

/* `share` is the outcome's, and `packed` its LtsCodeFacts or NULL. */
void lts_code_rows_write(LtsWriter *writer, gint64 share, GBytes *packed);
void lts_tree_rows_write(LtsWriter *writer, gint64 share, const LtsCodeFacts *facts);
