/* Watches where LLVM puts two names in order by a number in them. core/backend/reuse/renaming.h
 * says why. */
#pragma once

#include <glib.h>

/* From now on, such comparisons add to `orderings`, an LtsOrdering array. */
void lts_orderings_watch(GArray *orderings);

/* How many there have been, repeats included. */
guint64 lts_orderings_count(void);
