/* Reading the bytes of a run's program, and what its backends knew of their code. */
#pragma once

#include "core/backend/sizes/program-sizes.h"
#include "core/backend/workers/code-facts.h"
#include "core/store/run.h"

/* The inputs' rows are still packed. A run of format 1 has no such rows, and with `from_objects` no
 * run has: they are then the symbols of the backends' objects, and one row for all the rest. */
LtsProgramSizes *lts_store_load_program_sizes(LtsStore *store, const LtsRun *run,
                                              gboolean from_objects, GError **error);

typedef enum {
  LTS_CODE_FUNCTIONS = 1 << 0,
  LTS_CODE_LOOPS = 1 << 1,
  LTS_CODE_TREES = 1 << 2,
} LtsCodeParts;

/* Those parts of the facts of a module's backend. `function` is a name to keep to, or NULL. */
LtsCodeFacts *lts_store_load_code(LtsStore *store, const LtsRun *run, LtsModuleId module,
                                  LtsCodeParts parts, const char *function, GError **error);

/* Of all backends: the functions that have a vectorized loop, or whose frame has at least
 * `least_stack` bytes. With a `callee`, also the loops that a call of it blocks. */
LtsCodeFacts *lts_store_load_notable_code(LtsStore *store, const LtsRun *run, guint64 least_stack,
                                          const char *callee, GError **error);

/* The LtsModuleId of each backend that has inlined the symbol, or whose trees have it. */
GArray *lts_store_list_inliners(LtsStore *store, const LtsRun *run, const LtsSymbol *callee,
                                GError **error);

/* Keeps trees that were made on the side, for every run with that backend's outcome. It does not
 * wait for another writer. */
gboolean lts_store_save_trees(LtsStore *store, const LtsRun *run, LtsModuleId module,
                              const LtsCodeFacts *facts, GError **error);
