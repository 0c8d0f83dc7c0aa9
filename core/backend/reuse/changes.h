/* Why a unit has to be compiled again: how it differs from what an earlier run compiled. */
#pragma once

#include "core/backend/reuse/reuse.h"

/* Compares with the run whose thin link was `before`; NULL if there is none. */
typedef struct LtsChanges LtsChanges;

/* `options_changed`: the link's other options, or a file that they name, differ. */
LtsChanges *lts_changes_new(const LtsThinLink *before, const LtsThinLink *after,
                            gboolean options_changed);
void lts_changes_free(LtsChanges *changes);

/* Clauses parted by semicolons. */
char *lts_changes_describe(LtsChanges *changes, const LtsUnit *unit, LtsMismatch mismatch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsChanges, lts_changes_free)
