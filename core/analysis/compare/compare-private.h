/* The steps of a comparison. Side 0 is the run before, and side 1 the run after. */
#pragma once

#include "core/analysis/compare/compare.h"

/* A row, with the one GUID of its symbol in both runs. */
typedef struct {
  guint64 guid;
  const char *input;
  const LtsSizeRow *row;
} LtsInputRow;

/* The calls from one function to another that both runs inline. */
typedef struct {
  guint64 caller;
  guint64 callee;
  guint count;
} LtsKeptCalls;

/* What is compared as one: a module, or all the inputs that cannot be paired. None can if a run
 * compiles modules in groups, or if Rust's symbols have moved. */
typedef struct {
  LtsComparison *comparison; /* Its last functions and flips are this scope's. */
  LtsStore *store;
  const LtsRun *runs[2];
  gboolean both_collect;   /* Both have gc-sections. */
  gboolean has_only_edits; /* They were given the same, but for the contents of modules. */
  GHashTable *backends;    /* The names of the modules that have one in either run. */
  LtsCodeFacts *notable[2];
  GHashTable *vectorized[2]; /* Their functions that have a vectorized loop, by GUID. */

  const char *module;     /* NULL for several inputs. */
  LtsModuleId ids[2];     /* With a `module`; LTS_NONE if the run lacks it. */
  GPtrArray *outcomes[2]; /* LtsOutcome. None if they are the same in both runs. */
  GArray *modules[2];     /* The LtsModuleId of each. */
  GArray *rows[2];        /* LtsInputRow */
  GArray *kept_calls;     /* LtsKeptCalls, in the inliner's order. */
  guint first_function;
  guint first_flip;
} LtsCompareScope;

/* tally.c */
LtsCause *lts_compare_get_cause(LtsComparison *comparison, LtsCauseKind kind, guint64 guid,
                                const char *subject);
LtsSymbolId lts_compare_find_symbol(const LtsCompareScope *scope, int side, guint64 guid);
/* The definition that has its code, or NULL. */
const LtsDef *lts_compare_find_body(const LtsCompareScope *scope, int side, guint64 guid);
gboolean lts_compare_is_dead_in_one(const LtsCompareScope *scope, guint64 guid);

/* `input` is optional. */
void lts_compare_add_rows(LtsCompareScope *scope, int side, const LtsSizedInput *input);
/* Adds the scope's modules, functions and changes, and the causes of all but code. */
void lts_compare_rows(const LtsCompareScope *scope);
/* Adds the scope's flips, and ties its functions to them. */
void lts_compare_flips(const LtsCompareScope *scope);
/* Then adds the influences on those functions, and the figures of the imports that flipped. */
void lts_compare_influences(const LtsCompareScope *scope);

/* A flip in a function, or in what that inlines. Both figures are negative if it inlines less. */
typedef struct {
  const LtsFlippedCall *flip;
  double calls;
  double bytes; /* An estimate. */
} LtsShare;

/* From each GUID to an array of LtsShare, the weightiest first. */
GHashTable *lts_compare_weigh_flips(const LtsCompareScope *scope);
/* Adds the causes of the scope's functions, but of those that came or went. */
void lts_compare_blame(const LtsCompareScope *scope, GHashTable *shares);
/* After all scopes: adds those too. */
void lts_compare_finish_causes(const LtsCompareScope *scope);

/* Fills `notable` and `vectorized`. */
gboolean lts_compare_list_vectorized(LtsCompareScope *scope, GError **error);
/* Adds the scope's effects. */
gboolean lts_compare_frames_and_loops(const LtsCompareScope *scope, GHashTable *shares,
                                      GError **error);

/* Adds all differences but those of modules. */
void lts_compare_differences(LtsComparison *comparison);
/* Adds one if the contents differ. NULL is a file that the run lacks. */
void lts_compare_add_file(LtsComparison *comparison, LtsDifferenceKind kind, const char *name,
                          const LtsHash *before, const LtsHash *after);

gboolean lts_compare_metrics(LtsComparison *comparison, LtsStore *store, GError **error);
