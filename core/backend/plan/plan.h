/* A plan: all that one module's backend needs to know of the thin link, and nothing else.
 *
 * What it leaves out, such as thresholds, call edges and the linkage of imports, does not reach the
 * code, so a change to those rebuilds nothing.
 */
#pragma once

#include "core/formats/bitstream.h"
#include "core/summary/index.h"
#include "core/thinlink/thinlink.h"

/* Literals: the constants that the compiler names by counting, such as the string `.str.5`.
 *
 * A new string renumbers all that follow it in its file, and importers know them as
 * `.str.5.llvm.N`. So reuse goes by what a literal holds and not by its name, and the names in a
 * reused object are brought up to date.
 */

gboolean lts_name_is_numbered(const char *name);
/* A literal is imported wherever something that refers to it is. */
gboolean lts_def_is_literal(const LtsIndex *index, LtsDefId def);

/* A module that the plan imports from. */
typedef struct {
  LtsModuleId module;
  guint32 n_defs;     /* Its share of the plan's `imports`, which are in the source's own order. */
  guint32 n_literals; /* Among those. */
} LtsPlanSource;

typedef struct {
  const LtsThinLink *link;
  LtsModuleId module;
  LtsPlanSource *sources; /* In the order in which they are imported from. */
  guint32 n_sources;
  LtsDefId *imports; /* The sources' definitions, end to end. */
  guint32 n_imports;
  guint32 index_flags; /* LLVM's. */
  /* Equal for plans that have the same effect on equal bitcode, whatever its imports are named. */
  LtsHash digest;
  LtsHash types; /* Its share of that: what devirtualization and CFI tell it. */
} LtsPlan;

/* Plans borrow their link. */
LtsPlan *lts_plan_new(const LtsThinLink *link, LtsModuleId module);
void lts_plan_free(LtsPlan *plan);
/* An LtsPlan for each module. */
GPtrArray *lts_plans_new(const LtsThinLink *link, guint n_threads);

/* Importing from a module moves every variable that both name to the end of the importer, in the
 * source's order, even one that no import mentions. That is the order in which they are emitted.
 * Only an edit to a source changes it, so it is kept out of `digest`. */
LtsHash lts_plan_digest_variable_order(const LtsPlan *plan);

/* The LtsSymbolId of all that the module or its imports define or refer to, with repeats. */
GArray *lts_plan_list_named(const LtsPlan *plan);

/* Adds its records of types to a summary block, and their names to the file's `strings`. */
void lts_plan_add_types(const LtsPlan *plan, LtsBitWriter *writer, GString *strings);

/* A definition's share of the digest of any plan that imports it. */
guint64 lts_plan_digest_import(const LtsThinLink *link, LtsDefId def);

/* The part of a definition's fate that the backend of `plan` acts on. */
LtsDefFate lts_plan_get_fate(const LtsPlan *plan, LtsDefId def);

/* The N of the module's `name.llvm.N`, as lld has it. Where we merge modules, which lld does not,
 * twins have to be kept apart. */
static inline guint64 lts_plan_get_digits(const LtsPlan *plan, LtsModuleId module) {
  const LtsIndexModule *own = &plan->link->index->modules[module];
  return own->summary.hash + (plan->link->partition_of ? own->n_earlier_twins : 0);
}

/* Returns a path to free. The paths of a plan's sources must sort in the plan's order. */
typedef char *(*LtsPlanPathFunc)(LtsModuleId module, gpointer data);

/* The plan as LLVM's per-backend index, a `.thinlto.bc`, which stock clang can run too. */
GBytes *lts_plan_write(const LtsPlan *plan, LtsPlanPathFunc get_path, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsPlan, lts_plan_free)
