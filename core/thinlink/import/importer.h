/* The state of one module's import pass, shared by its halves for functions and for variables. */
#pragma once

#include "core/thinlink/import/marks.h"
#include "core/thinlink/import/trace.h"
#include "core/thinlink/overrides.h"

/* A definition whose calls or references are still to be looked at. */
typedef struct {
  LtsDefId def;
  gboolean imported;  /* Or else the module defines it. */
  guint32 budget;     /* For the functions that it calls. */
  guint32 step;       /* The traced step that imported it. */
  gboolean is_repeat; /* It was queued by a call that changed no decision. */
} LtsPending;

typedef struct {
  const LtsThinLink *link;
  GArray *overrides; /* LtsBoundOverride */
  gboolean keep_entries;
  guint32 limit;
  float multipliers[LTS_HOTNESS_CRITICAL + 1];
  float decays[LTS_HOTNESS_CRITICAL + 1];

  LtsModuleId module;
  LtsMarks marks;
  GArray *entries;   /* LtsImport */
  GArray *functions; /* LtsPending: two stacks. */
  GArray *variables;
  gsize n_changes;     /* To decisions about functions, so far. */
  GHashTable *repeats; /* From a repeat's function and budget to `n_changes` at its last visit. */
  GArray *trace;       /* LtsImportStep, if it is wanted. */
} LtsImporter;

static inline LtsImport *lts_importer_get_entry(LtsImporter *importer, guint32 position) {
  return &g_array_index(importer->entries, LtsImport, position);
}

static inline gboolean lts_importer_pop(GArray *stack, LtsPending *pending) {
  if (stack->len == 0)
    return FALSE;
  *pending = g_array_index(stack, LtsPending, stack->len - 1);
  g_array_set_size(stack, stack->len - 1);
  return TRUE;
}

static inline void lts_importer_trace(LtsImporter *importer, LtsTraceAction action, LtsPending user,
                                      const LtsImport *decision) {
  if (G_UNLIKELY(importer->trace)) {
    LtsImportStep step = {action, *decision, importer->functions->len,
                          user.imported && !decision->by_reference ? user.step : LTS_NONE};
    g_array_append_val(importer->trace, step);
  }
}

/* Statics of one name in files of one name share a GUID. Only the user's own copy is the right
 * one; but a lone static can be reached from anywhere, through a profile. */
static inline gboolean lts_is_other_static(const LtsIndex *index, LtsDefId copy, LtsDefId user) {
  const LtsDef *def = &index->defs[copy];
  gboolean alone = index->symbols[def->symbol].first_copy == copy && def->next_copy == LTS_NONE;
  return !alone && lts_linkage_is_local(index->defs[def->base].linkage) &&
         def->module != index->defs[user].module;
}

/* The module's definitions, in the order in which LLVM's importer visits them. */
LtsDefId *lts_visit_order_new(const LtsIndex *index, LtsModuleId module);

/* Imports the variables that `user` refers to, and those that their initializers refer to. */
void lts_importer_take_variables(LtsImporter *importer, LtsPending user);
