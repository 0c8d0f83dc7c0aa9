/* Rivals: globals whose names decide the code.
 *
 * LLVM orders the terms of a sum by the names of the globals that they come from. Our promoted
 * names end in other digits than lld's, and literals change their numbers. Neither may change that
 * order.
 *
 * So a backend lists each function's rivals, where they are at stake: their names in the order
 * that it went by, each with a NUL, and then one NUL more.
 */
#pragma once

#include "core/backend/plan/unit.h"
#include "core/formats/elf-names.h"

/* Whether lld's names for them, as its inputs are now, come in that order too. */
gboolean lts_rivals_are_in_order(GBytes *rivals, const LtsUnit *unit);

/* As lts_elf_rename(), for the list. */
GBytes *lts_rivals_rename(GBytes *rivals, LtsElfRenameFunc rename, gpointer data);

/* An LtsElfRenameFunc over an LtsUnit, from lld's names to ours. */
char *lts_rename_from_lld(const char *name, gboolean undefined, gpointer unit);
/* The same for all names in a text. */
GBytes *lts_text_rename_from_lld(GBytes *text, const LtsUnit *unit);
