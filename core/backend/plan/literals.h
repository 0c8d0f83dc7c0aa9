/* Literals: the constants that the compiler names by counting, such as the string `.str.5`.
 *
 * A new string renumbers all that follow it in its file, and importers know them as
 * `.str.5.llvm.N`. So reuse goes by what a literal holds and not by its name, and the names in a
 * reused object are brought up to date.
 */
#pragma once

#include "core/summary/index.h"

gboolean lts_name_is_numbered(const char *name);
/* A literal is imported wherever something that refers to it is. */
gboolean lts_def_is_literal(const LtsIndex *index, LtsDefId def);
