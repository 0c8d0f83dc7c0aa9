/* The bitcode that lld chose to link: where each piece is, and what to call it. */
#pragma once

#include "core/capture/snapshot/snapshot.h"

/* Finds each LtsResolvedFile among `inputs`. Returns an array of LtsLinkedFile. */
GPtrArray *lts_linked_files_locate(GPtrArray *resolution, GPtrArray *inputs, LtsCache *cache,
                                   GError **error);

/* The same for the files of an earlier snapshot, whose inputs had the same outlines. */
GPtrArray *lts_linked_files_relocate(GPtrArray *earlier, GPtrArray *inputs, LtsCache *cache,
                                     GError **error);

/* To a note for the cache, and back. With them go the key of their snapshot, and the paths that lld
 * looked for in vain: unpacking adds those to `missed`, which borrows them from the note. */
GBytes *lts_linked_files_pack(GPtrArray *files, LtsHash key, GPtrArray *missed);
GPtrArray *lts_linked_files_unpack(GBytes *note, LtsHash *key, GPtrArray *missed);
