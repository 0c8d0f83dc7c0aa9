/* Why a unit is compiled again, or is not: how it differs from what an earlier run compiled. */
#pragma once

#include "core/backend/reuse/reuse.h"

/* Compares with the run whose thin link was `before`; NULL if there is none. */
typedef struct LtsChanges LtsChanges;

/* `options_changed`: the link's options for LLVM differ, knobs aside. */
LtsChanges *lts_changes_new(const LtsThinLink *before, const LtsThinLink *after,
                            gboolean options_changed);
void lts_changes_free(LtsChanges *changes);

LtsReason *lts_changes_explain(LtsChanges *changes, const LtsTask *task);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsChanges, lts_changes_free)
