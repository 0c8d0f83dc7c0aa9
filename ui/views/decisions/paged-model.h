/* A list of any length whose LtsRow items are read a page at a time, off the main loop. It holds
 * only the rows that someone else holds, so its memory does not grow with its length. It emits
 * "failed" with a GError. */
#pragma once

#include "ui/widgets/row.h"

#define LTS_TYPE_PAGED_MODEL (lts_paged_model_get_type())
G_DECLARE_FINAL_TYPE(LtsPagedModel, lts_paged_model, LTS, PAGED_MODEL, GObject)

/* Appends rows to `rows`. It runs on one thread at a time. */
typedef gboolean (*LtsReadRowsFunc)(gpointer data, guint first, guint count, GPtrArray *rows,
                                    GError **error);

LtsPagedModel *lts_paged_model_new(guint n_rows, LtsReadRowsFunc read, gpointer data,
                                   GDestroyNotify free_data);
