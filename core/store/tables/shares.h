/* Shares: sets of rows and blobs that are stored once, under a hash of their content. */
#pragma once

#include "core/store/tables/sql.h"

/* These numbers are part of the workspace format. */
typedef enum {
  LTS_SHARE_RECIPE,
  LTS_SHARE_KEPT_FILE,
  LTS_SHARE_BINDING,
  LTS_SHARE_INPUTS,
  LTS_SHARE_SUMMARY, /* Named by the bitcode's content and LTS_SUMMARY_REVISION. */
  LTS_SHARE_FATES,
  LTS_SHARE_IMPORTS,
  LTS_SHARE_OUTCOME,
  LTS_SHARE_RESOLUTIONS,
  LTS_SHARE_SIZED_INPUTS,
  LTS_SHARE_SIZES, /* Of one input. */
} LtsShareKind;

/* Its id, or 0. */
gint64 lts_share_find(LtsStore *store, LtsShareKind kind, LtsHash hash);
/* Sets `id`, and returns TRUE if the share is new, so that the caller has to write its rows.
 * `blob` is optional, and is written here. */
gboolean lts_share_claim(LtsStore *store, LtsShareKind kind, LtsHash hash, GBytes *blob,
                         gint64 *id);
gint64 lts_share_add_blob(LtsStore *store, LtsShareKind kind, GBytes *bytes);

gint64 lts_share_add_recipe(LtsStore *store, const LtsRecipe *recipe);
/* NULL if the transaction has failed. */
LtsRecipe *lts_share_load_recipe(LtsStore *store, gint64 share);
