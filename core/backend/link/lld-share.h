/* lld's share of the optimizing. In the final link it compiles the full-LTO part, if there is one,
 * and devirtualizes. Its own choice of imports is of no use, so it is spared that. */
#pragma once

#include "core/backend/link/final-link.h"
#include "core/summary/index.h"

/* Those of `settings` that decide what lld makes of these modules. */
LtsSettings *lts_settings_dup_for_lld(const LtsSettings *settings, const LtsIndex *index);

/* What the final link of these modules has to write for us: more words for lld. */
void lts_lld_share_add_words(GStrvBuilder *words, const LtsIndex *index, LtsKeep keep);

/* Waits until lld has devirtualized. The result is for lts_index_devirtualize(). */
GBytes *lts_lld_share_await_resolutions(LtsFinalLink *link, const LtsIndex *index,
                                        GCancellable *cancellable, GError **error);
