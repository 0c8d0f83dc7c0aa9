/* The trail of selections that Back and Forward walk along. */
#pragma once

#include "ui/widgets/selection.h"

/* The same things in another run's index, as far as it has them. */
LtsSelection lts_selection_translate(LtsSelection selection, const LtsIndex *from,
                                     const LtsIndex *to);

#define LTS_TRAIL_LENGTH 100

/* All zeros when empty. */
typedef struct {
  LtsSelection stops[LTS_TRAIL_LENGTH];
  guint n_stops;
  guint position;
} LtsTrail;

LtsSelection lts_trail_get(const LtsTrail *trail);
/* Returns whether it differs from the current stop. */
gboolean lts_trail_push(LtsTrail *trail, LtsSelection selection);
gboolean lts_trail_can_move(const LtsTrail *trail, int step);
/* Drops the stops that the other index has nothing of. */
void lts_trail_translate(LtsTrail *trail, const LtsIndex *from, const LtsIndex *to);
