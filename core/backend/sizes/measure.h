/* Charges each loaded byte of a finished program to a symbol, by lld's map and the link's objects.
 */
#pragma once

#include "core/backend/sizes/linked-objects.h"

/* Returns a packed LtsProgramSizes. The rows of each loaded section add up to its size, whatever
 * the map says. `bss_padding` gets the part of what `size` calls BSS that is padding. */
GBytes *lts_program_measure(const LtsElf *program, const LtsLinkMap *map, LtsLinkedObjects *objects,
                            guint64 *bss_padding);
