/* A run's decisions as numbers, without their names. */
#pragma once

#include "core/store/run.h"

/* How many decisions had this size or cost, this threshold and this result. */
typedef struct {
  gint32 amount;
  gint32 threshold;
  gboolean taken;
  guint64 count;
} LtsTally;

/* An LtsTally array of the inline decisions that were settled by cost. */
GArray *lts_store_tally_inlines(LtsStore *store, gint64 run, GError **error);
