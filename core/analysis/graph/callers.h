/* The index's edges, reversed: who calls or refers to each symbol. */
#pragma once

#include "core/summary/index.h"

typedef struct {
  LtsDefId from;
  guint32 edge; /* A position in the index's edges. */
} LtsUse;

typedef struct LtsCallers LtsCallers;

LtsCallers *lts_callers_new(const LtsIndex *index);
void lts_callers_free(LtsCallers *callers);

/* From every copy of every definition, in link order. A use of an alias is listed under the alias
 * and under its aliasee. */
const LtsUse *lts_callers_get(const LtsCallers *callers, LtsSymbolId symbol, guint *n_uses);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsCallers, lts_callers_free)
