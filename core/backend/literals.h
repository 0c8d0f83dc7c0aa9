/* Literals: the constants that the compiler names by counting, such as the string `.str.5`.
 *
 * A new string renumbers all that follow it in its file, and importers know them as
 * `.str.5.llvm.N`. So reuse goes by what a literal holds and not by its name, and the names in a
 * reused object are brought up to date.
 *
 * A name reaches the code in one way: LLVM orders the terms of a sum by the names of the variables
 * that they come from. Variables that one function computes with are therefore *rivals*, and have
 * to stay in their order. A backend lists each group that has a literal: its names in order, each
 * with a NUL, and then one NUL more.
 */
#pragma once

#include "core/summary/index.h"

gboolean lts_name_is_numbered(const char *name);
/* The numbered name that was promoted to `name`, or NULL if there is none. */
char *lts_name_dup_numbered_stem(const char *name);

/* A literal is imported wherever something that refers to it is. */
gboolean lts_def_is_literal(const LtsIndex *index, LtsDefId def);

typedef struct {
  guint64 guid; /* In the earlier version of its module. */
  LtsDefId def; /* Now. */
} LtsRenumbering;

/* Returns the object with its literals' current names, or NULL if that is not certain. The array of
 * LtsRenumbering has every literal that the object imports from the modules that it mentions. */
GBytes *lts_literals_rename(GBytes *object, const LtsIndex *index, const GArray *renumberings);
/* The same for its list of rivals; NULL also if their order would change. */
GBytes *lts_literals_rename_rivals(GBytes *rivals, const LtsIndex *index,
                                   const GArray *renumberings);
