/* A list of any number of decisions, whose LtsRow items are read a page at a time, off the main
 * loop. It holds only the rows that someone else holds, so its memory does not grow with its
 * length. It emits "failed" with a GError. */
#pragma once

#include "ui/session/job.h"
#include "ui/views/decisions/rows.h"

#define LTS_TYPE_PAGED_MODEL (lts_paged_model_get_type())
G_DECLARE_FINAL_TYPE(LtsPagedModel, lts_paged_model, LTS, PAGED_MODEL, GObject)

/* `listing` is the job that opened `list`, and keeps it and the query. */
LtsPagedModel *lts_paged_model_new(LtsJob *listing, const LtsDecisionQuery *query,
                                   LtsDecisionList *list);
