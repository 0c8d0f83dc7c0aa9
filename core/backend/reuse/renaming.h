/* Brings the names of promoted statics in a finished object up to date.
 *
 * Any edit changes the digits of `helper.llvm.N` in all importers, and a new string renumbers the
 * literals `.str.5.llvm.N` after it. Renaming them gives the object that a backend would make now,
 * provided that the old names have reached nothing but its string table. A name has three other
 * ways into an object, and each is ruled out:
 *
 * - As text, as in the debug info of a coroutine, or in a message. No trace of the old digits may
 *   be left in the renamed object, or be in the backend's messages.
 * - By its order among other names, as when LLVM sorts the terms of a sum. The worker watches every
 *   comparison that a number in a name decides, and none may have involved these statics.
 * - By its hash or by being looked up. In LLVM's usual pipeline only profiles and pseudo probes do
 *   that. So the link must have no profile, plugin, pipeline or list of its own, and no option for
 *   LLVM but those that are known to be blind to names.
 */
#pragma once

#include "core/backend/reuse/history.h"

typedef struct LtsRenaming LtsRenaming;

LtsRenaming *lts_renaming_new(const LtsHistory *history, const LtsVariant *variant);
void lts_renaming_free(LtsRenaming *renaming);

/* The object may name statics of the source at that position. */
void lts_renaming_add_source(LtsRenaming *renaming, guint position, gboolean renumbered);

gboolean lts_renaming_is_empty(const LtsRenaming *renaming);

/* The variant's object under the new names, or NULL unless that is certain. */
GBytes *lts_renaming_apply(LtsRenaming *renaming, GBytes *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRenaming, lts_renaming_free)
