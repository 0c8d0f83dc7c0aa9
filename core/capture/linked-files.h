/* The bitcode that lld chose to link: where each piece is, and what to call it. */
#pragma once

#include "core/capture/snapshot.h"

/* Finds each LtsResolvedFile among `inputs`. Returns an array of LtsLinkedFile. */
GPtrArray *lts_linked_files_locate(GPtrArray *resolution, GPtrArray *inputs, LtsCache *cache,
                                   GError **error);

/* To a note for the cache, and back. */
GBytes *lts_linked_files_pack(GPtrArray *files);
GPtrArray *lts_linked_files_unpack(GBytes *note);
