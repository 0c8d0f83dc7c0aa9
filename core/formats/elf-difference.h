/* Whether two objects, or two programs, hold the same code. */
#pragma once

#include <glib.h>

/* NULL if the files have the same sections, contents, relocations and symbols, in the same order.
 * Otherwise the first difference, as a translated phrase that speaks of "ours" and "lld's".
 * Two things are left aside: the build id, and the digits of `.llvm.N` in names. */
char *lts_elf_dup_difference(GBytes *ours, GBytes *theirs);
/* The same, with the contents of the debug sections left aside too. */
char *lts_elf_dup_code_difference(GBytes *ours, GBytes *theirs);
