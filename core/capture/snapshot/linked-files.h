/* The bitcode that lld chooses to link: which it is, where each piece is, and what to call it. */
#pragma once

#include "core/capture/snapshot/snapshot.h"
#include "core/capture/snapshot/stage.h"

/* Asks lld, which reads the user's own files and compiles nothing. Returns an array of
 * LtsLinkedFile that have only their `link_name` and `resolution`. */
GArray *lts_resolve(const LtsRecipe *recipe, LtsStage *stage, GCancellable *cancellable,
                    GError **error);

/* Reads what lld writes under --save-temps=resolution: for each bitcode file a line with its name,
 * then `-r=NAME,SYMBOL,FLAGS` for each of its symbols. */
GArray *lts_resolution_parse(GBytes *text, GError **error);

/* Finds `files` among `inputs`. They are either from lts_resolve(), or those of an earlier snapshot
 * whose inputs had the same outlines. The result borrows from them, and has its names in `names`.
 */
GArray *lts_linked_files_locate(const GArray *files, GPtrArray *inputs, LtsCache *cache,
                                GStringChunk *names, GError **error);
