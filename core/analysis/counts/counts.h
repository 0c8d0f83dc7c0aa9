/* What is hot: reading a profiler's output as counts of calls between a run's functions. */
#pragma once

#include "core/analysis/names/names.h"
#include "core/store/measurements.h"

/* For estimates: what inlining saves each time, with the callee's prologue and epilogue. */
#define LTS_INSTRUCTIONS_OF_A_CALL 12

/* Both add to `counts`, and fail if the file is of another kind. */
gboolean lts_counts_read_callgrind(LtsCallCounts *counts, const char *path, const LtsNames *names,
                                   GError **error);
gboolean lts_counts_read_perf(LtsCallCounts *counts, const char *path, const LtsThinLink *link,
                              const LtsNames *names, GCancellable *cancellable, GError **error);

/* Reads the output of either, and keeps it in the workspace as the run's. */
gboolean lts_counts_import(LtsStore *store, const LtsRun *run, const LtsNames *names,
                           const char *path, GCancellable *cancellable, GError **error);

/* For the readers: from each name of a function, mangled or not, to a GArray of LtsSymbolId. */
GHashTable *lts_functions_index(const LtsNames *names);
/* `written` is as a profiler has it. Of namesakes, the one in `file`, or else one that shares a
 * module with `neighbour`. */
LtsSymbolId lts_functions_find(GHashTable *functions, const LtsIndex *index, const char *written,
                               const char *file, LtsSymbolId neighbour);
