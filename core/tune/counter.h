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
/* The instructions of all the processes that have written into `folder`. */
double lts_callgrind_add_up(const char *folder);
