/* The steps of a comparison. Side 0 is the run before, and side 1 the run after. */
#pragma once

#include "core/analysis/compare/compare.h"

/* Code that is compared as one: a module's, or the whole program's if either run compiles modules
 * in groups. */
typedef struct {
  LtsComparison *comparison; /* Its last functions and flips are this scope's. */
  const LtsRun *runs[2];
  const char *module;     /* NULL for the whole program. */
  LtsModuleId ids[2];     /* With a `module`; LTS_NONE if the run lacks it. */
  GPtrArray *outcomes[2]; /* LtsOutcome; an empty one if the run lacks the module. */
  guint first_function;
  guint first_flip;
} LtsCompareScope;

/* Adds the scope's flips, and ties its functions to them. */
void lts_compare_flips(const LtsCompareScope *scope);
/* Then adds the influences on those functions, and the figures of the imports that flipped. */
void lts_compare_influences(const LtsCompareScope *scope);

/* Adds all differences but those of modules. */
void lts_compare_differences(LtsComparison *comparison);
/* Adds one if the contents differ. NULL is a file that the run lacks. */
void lts_compare_add_file(LtsComparison *comparison, LtsDifferenceKind kind, const char *name,
                          const LtsHash *before, const LtsHash *after);

gboolean lts_compare_metrics(LtsComparison *comparison, LtsStore *store, GError **error);
