/* The steps of a comparison. Side 0 is the run before, and side 1 the run after. */
#pragma once

#include "core/analysis/compare/compare.h"

/* Code that is compared as one: a module's, or the whole program's if either run compiles modules
 * in groups. */
typedef struct {
  const LtsRun *runs[2];
  const char *module;     /* NULL for the whole program. */
  LtsModuleId ids[2];     /* With a `module`; LTS_NONE if the run lacks it. */
  GPtrArray *outcomes[2]; /* LtsOutcome; none if the run lacks the module. */
  /* For each of the run's symbols, the module's decision about importing it, or NULL. */
  const LtsImport **imports[2];
} LtsCompareScope;

/* The module's decision about a symbol on one side, or NULL. */
const LtsImport *lts_compare_find_import(const LtsCompareScope *scope, int side, guint64 guid);

/* Adds the functions and modules of the scope that differ in size. */
void lts_compare_sizes(LtsComparison *comparison, const LtsCompareScope *scope);

/* Adds the scope's flips, and ties to them the comparison's functions from `first_function` on. */
void lts_compare_flips(LtsComparison *comparison, const LtsCompareScope *scope,
                       guint first_function);

/* Adds the influences on those functions, once their flips are tied to them. */
void lts_compare_influences(const LtsComparison *comparison, const LtsCompareScope *scope,
                            guint first_function);

/* Adds all differences but those of modules. */
void lts_compare_differences(LtsComparison *comparison);
/* Adds one if the contents differ. NULL is a file that the run lacks. */
void lts_compare_add_file(LtsComparison *comparison, LtsDifferenceKind kind, const char *name,
                          const LtsHash *before, const LtsHash *after);

gboolean lts_compare_metrics(LtsComparison *comparison, LtsStore *store, GError **error);
