/* What the picture of a step shows: the function or module that is visited, a row for each step of
 * that visit, the worklist, and a gauge. Each part costs the same in a program of any size. */
#pragma once

#include "core/analysis/playback/playback.h"

typedef struct {
  LtsSymbolId symbol; /* Or LTS_NONE. */
  LtsStepEffect effect;
  char *name;
  char *detail; /* Optional, as is the next. Of a row, its result. */
  char *edge;   /* Of a row: what stands on the arrow to it, if one leads there. */
} LtsStepCard;

void lts_step_card_clear(LtsStepCard *card);

LtsStepCard lts_step_card_of_visit(const LtsPlayback *playback, guint number);
/* One that is not done yet gives nothing of its result away. */
LtsStepCard lts_step_card_of_row(const LtsPlayback *playback, guint number, gboolean is_done);
/* For a step from lts_playback_list_waiting(). */
LtsStepCard lts_step_card_of_waiting(const LtsPlayback *playback, guint number);

char *lts_step_dup_worklist_title(const LtsPlayback *playback, guint number, guint length);
/* How the pass came to this visit, by at most `most` functions. NULL if by none. */
char *lts_step_dup_path(const LtsPlayback *playback, guint step, guint most);
/* The totals after the step. */
char *lts_step_dup_tally(const LtsPlayback *playback, guint step);

typedef struct {
  gint64 amount;
  gint64 threshold;
  gboolean is_partial;
  char *amount_label; /* NULL if the step holds nothing against a threshold. */
  char *threshold_label;
  char *caption; /* Optional. */
} LtsStepGauge;

LtsStepGauge lts_step_gauge_make(const LtsPlayback *playback, guint number);
void lts_step_gauge_clear(LtsStepGauge *gauge);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsStepCard, lts_step_card_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsStepGauge, lts_step_gauge_clear)
