/* Where two objects, or two programs, differ. */
#pragma once

#include <glib.h>

/* NULL if the bytes are the same. Otherwise the most telling difference, as a translated phrase
 * that speaks of "ours" and "lld's". */
char *lts_elf_dup_difference(GBytes *ours, GBytes *theirs);
