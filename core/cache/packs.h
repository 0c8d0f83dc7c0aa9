/* Values that are too many and too small for a file each, such as the bodies of functions.
 *
 * A process gathers its values in a *pack*, which is a file of the cache like any other. One index
 * leads from a key to a place in a pack. It is only a hint: a value is checked against its key when
 * it is read, so writers need no lock, and a full index forgets.
 */
#pragma once

#include "core/cache/cache.h"

typedef struct LtsPacks LtsPacks;

/* It borrows the cache. */
LtsPacks *lts_packs_new(LtsCache *cache);
void lts_packs_free(LtsPacks *packs);

/* NULL if the value is missing or damaged. Counts as a use of its pack. */
GBytes *lts_packs_load(LtsPacks *packs, LtsHash key);

/* The value can be loaded once it is saved. It then replaces any other of that key. */
void lts_packs_add(LtsPacks *packs, LtsHash key, GBytes *value);
gboolean lts_packs_save(LtsPacks *packs, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsPacks, lts_packs_free)
