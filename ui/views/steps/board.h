/* The picture of one step of a playback. Its parts keep their places from step to step, and each
 * result has a sign and a word besides its colour.
 *
 * It emits "chosen" with a symbol, "moved" with a number of steps to go on or back, and "skipped"
 * with 1 or -1 for the next visit or the one before. With Shift, the arrow keys go from name to
 * name. */
#pragma once

#include "core/analysis/playback/playback.h"
#include "ui/widgets/drawing.h"

#define LTS_TYPE_STEP_BOARD (lts_step_board_get_type())
G_DECLARE_FINAL_TYPE(LtsStepBoard, lts_step_board, LTS, STEP_BOARD, LtsDrawing)

/* Borrows the playback, which is optional. */
void lts_step_board_show(LtsStepBoard *self, const LtsPlayback *playback, guint n_done);
/* Where the row of a step was last drawn; without a width if it was not. */
LtsBox lts_step_board_locate(LtsStepBoard *self, guint step);
