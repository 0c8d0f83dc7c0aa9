/* Counting a benchmark's instructions and calls. */
#pragma once

#include "core/cache/cache.h"

/* The processor's count for the programs that this thread starts from now on; -1 if it has none. */
int lts_counter_open(void);
/* Closes it. Negative if it has counted nothing. */
double lts_counter_finish(int counter);

/* Shell words that run what follows them under callgrind, which writes into `folder`. */
char *lts_callgrind_dup_command(const char *folder, gboolean follows_children, GError **error);
/* Valgrind gives up on clang's DWARF 5. This is the program without, at the same addresses. */
gboolean lts_callgrind_prepare(LtsCache *cache, LtsHash program, LtsHash *bare,
                               GCancellable *cancellable, GError **error);
/* The file on whose debug info Valgrind gave up while it wrote into `folder`, or NULL. */
char *lts_callgrind_find_unreadable(const char *folder);
/* Puts a copy of such a file, without debug info, into `folder`, and notes that in `mounts`. */
gboolean lts_callgrind_cover(GString *mounts, const char *path, const char *folder,
                             GCancellable *cancellable, GError **error);
/* A script that runs `script` so that it alone finds those copies in their files' places. */
GString *lts_callgrind_dup_covered(const GString *mounts, const char *script);
/* The instructions of all the processes that have written into `folder`. */
double lts_callgrind_add_up(const char *folder);
