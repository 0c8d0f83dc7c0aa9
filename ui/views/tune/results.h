/* The points of a sweep as a plot above a table, which fill in while it runs. A click on a point,
 * or Enter on a row, emits "adopted" with a pointer to its LtsTunePoint. */
#pragma once

#include "core/tune/tune.h"

#include <adwaita.h>

#define LTS_TYPE_TUNE_RESULTS (lts_tune_results_get_type())
G_DECLARE_FINAL_TYPE(LtsTuneResults, lts_tune_results, LTS, TUNE_RESULTS, AdwBin)

void lts_tune_results_reset(LtsTuneResults *self, LtsScoreKind score);
/* Takes the point, which is one from lts_tune_point_copy(). */
void lts_tune_results_set_point(LtsTuneResults *self, guint position, LtsTunePoint *point);
void lts_tune_results_recommend(LtsTuneResults *self, guint position);

/* A copy of its figures and texts, without the settings, which its run has. */
LtsTunePoint *lts_tune_point_copy(const LtsTunePoint *point);
void lts_tune_point_free_copy(gpointer data);
