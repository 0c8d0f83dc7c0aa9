/* The side outputs that a link asks for, such as its map and its dependency file. lld writes them
 * into scratch space, and they reach the user with the stage's paths turned back. */
#pragma once

#include "core/capture/snapshot/stage.h"

typedef struct LtsReports LtsReports;

LtsReports *lts_reports_new(const LtsRecipe *recipe, LtsCache *cache, GError **error);
void lts_reports_free(LtsReports *reports);

/* Adds the options that ask lld for them. */
void lts_reports_add_options(const LtsReports *reports, GStrvBuilder *command);
/* After the link: writes each file where the recipe wants it. */
gboolean lts_reports_deliver(const LtsReports *reports, const LtsStage *stage, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsReports, lts_reports_free)
