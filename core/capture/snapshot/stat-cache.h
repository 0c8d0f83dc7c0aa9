/* The ledger copies a link's files into the cache, and remembers how each looked to stat(), so
 * that a file which has not changed need not be read again. It also notices files that change
 * while lld is at work. */
#pragma once

#include "core/cache/cache.h"
#include "core/capture/command/input.h"
#include "core/capture/command/recipe.h"

typedef struct LtsLedger LtsLedger;

/* Takes up what was saved for this link. The recipe and the cache have to outlive it. */
LtsLedger *lts_ledger_open(const LtsRecipe *recipe, LtsCache *cache);
void lts_ledger_free(LtsLedger *ledger);

/* The paths of the inputs that were last saved. */
GPtrArray *lts_ledger_get_saved_paths(const LtsLedger *ledger);
gboolean lts_ledger_save(LtsLedger *ledger, GPtrArray *inputs, GError **error);

/* Copies these files, and the members of the thin archives among them, as they are now. Returns an
 * LtsInput for each, once. The recipe's kept copy stands in for a file that is gone. Devices, such
 * as /dev/null, are left out. */
GPtrArray *lts_ledger_copy(LtsLedger *ledger, GPtrArray *paths, GError **error);

/* Of an input that has just been copied; see outline.h. */
LtsHash lts_ledger_get_outline(const LtsLedger *ledger, const LtsInput *input);

/* Whether there is such a file, on disk or kept. */
gboolean lts_ledger_has_file(const LtsLedger *ledger, const char *path);

/* Starts a period, and says whether every file copied since then is as it was at its start. */
void lts_ledger_begin_watch(LtsLedger *ledger);
gboolean lts_ledger_is_steady(const LtsLedger *ledger);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsLedger, lts_ledger_free)
