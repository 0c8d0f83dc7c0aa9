/* The selection, and the trail of earlier ones that Back and Forward walk along. */
#pragma once

#include "core/summary/index.h"

/* A symbol, a call of it or a module. Each part can be LTS_NONE. */
typedef struct {
  LtsSymbolId symbol;
  LtsSymbolId caller;
  LtsModuleId module; /* With a symbol, the backend that the user came from. */
} LtsSelection;

static inline LtsSelection lts_selection_of_symbol(LtsSymbolId symbol) {
  return (LtsSelection){symbol, LTS_NONE, LTS_NONE};
}

static inline LtsSelection lts_selection_of_module(LtsModuleId module) {
  return (LtsSelection){LTS_NONE, LTS_NONE, module};
}

static inline gboolean lts_selection_is_empty(LtsSelection selection) {
  return selection.symbol == LTS_NONE && selection.module == LTS_NONE;
}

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
