/* Reads what lld writes under --save-temps=resolution: for each bitcode file a line with its name,
 * then `-r=NAME,SYMBOL,FLAGS` for each of its symbols. */
#pragma once

#include "core/base/error.h"

typedef struct {
  char *name;
  GBytes *symbols; /* `SYMBOL,FLAGS\n` for each. */
} LtsResolvedFile;

/* Returns an array of LtsResolvedFile. */
GPtrArray *lts_resolution_parse(GBytes *text, GError **error);
