/* What ties panes together: the line of one source file that each line of a listing belongs to. */
#pragma once

#include "core/analysis/code/code.h"

/* The innermost line of that file in the chain of a place, which is optional. 0 if there is none.
 */
guint lts_place_find_line(const LtsCodePlace *place, const char *path);
/* The step of that chain to name inlined code by: the one that has this line or, for code from
 * another file, what the line called. NULL for the function's own code. `path` is optional. */
const LtsCodePlace *lts_place_find_origin(const LtsCodePlace *place, const char *path);
/* Whether it is that line's code, or was inlined through a call on it. */
gboolean lts_place_is_within(const LtsCodePlace *place, const char *path, guint line);

typedef struct {
  char *path;
  GArray *lines; /* guint: those of the file that have code in any of the listings, in order. */
} LtsLinks;

/* Codes that are NULL or source are passed over. */
LtsLinks *lts_links_new(const char *path, const LtsCode *const *codes, guint n_codes);
void lts_links_free(LtsLinks *links);
/* The line's position among `lines`, by which neighbours get different colours; or LTS_NO_LINE. */
guint lts_links_get_rank(const LtsLinks *links, guint line);

/* A source line's code in a listing. The optimizer may have spread it over several stretches. */
typedef struct {
  guint n_lines;
  guint n_stretches;
  guint
      next; /* Where the first stretch from `start` on begins, or else the first; or LTS_NO_LINE. */
} LtsSpread;

LtsSpread lts_code_find_spread(const LtsCode *listing, const char *path, guint line, guint start);
/* The first line from the same source line, and inlined through the same ones; or LTS_NO_LINE. */
guint lts_code_find_twin(const LtsCode *listing, const LtsCodePlace *place);
/* The first line of the definition that calls `callee`, or LTS_NO_LINE. */
guint lts_code_find_call(const LtsCode *code, LtsSymbolId callee);
/* The function of the source's module that has this line, counted from 1; or LTS_NONE. */
LtsSymbolId lts_code_find_function(const LtsCode *source, const LtsIndex *index, guint line);
