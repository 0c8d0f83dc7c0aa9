#include "ui/session/trail.h"

#include <string.h>

static LtsSymbolId translate_symbol(LtsSymbolId symbol, const LtsIndex *from, const LtsIndex *to) {
  return symbol == LTS_NONE ? LTS_NONE : lts_index_find_symbol(to, from->symbols[symbol].guid);
}

LtsSelection lts_selection_translate(LtsSelection selection, const LtsIndex *from,
                                     const LtsIndex *to) {
  LtsSelection result = lts_selection_of_symbol(translate_symbol(selection.symbol, from, to));
  if (result.symbol != LTS_NONE)
    result.caller = translate_symbol(selection.caller, from, to);
  if (selection.module != LTS_NONE)
    result.module = lts_index_find_module(to, from->modules[selection.module].module->name);
  return result;
}

LtsSelection lts_trail_get(const LtsTrail *trail) {
  return trail->n_stops ? trail->stops[trail->position] : lts_selection_of_symbol(LTS_NONE);
}

gboolean lts_trail_push(LtsTrail *trail, LtsSelection selection) {
  LtsSelection current = lts_trail_get(trail);
  if (lts_selection_is_empty(selection) || memcmp(&current, &selection, sizeof selection) == 0)
    return FALSE;
  if (trail->position == LTS_TRAIL_LENGTH - 1)
    memmove(trail->stops, trail->stops + 1, trail->position * sizeof selection);
  else if (trail->n_stops > 0)
    trail->position++;
  trail->stops[trail->position] = selection;
  trail->n_stops = trail->position + 1;
  return TRUE;
}

gboolean lts_trail_can_move(const LtsTrail *trail, int step) {
  return step < 0 ? trail->position > 0 : trail->position + 1 < trail->n_stops;
}

void lts_trail_translate(LtsTrail *trail, const LtsIndex *from, const LtsIndex *to) {
  LtsTrail result = {0};
  guint position = 0;
  for (guint i = 0; i < trail->n_stops; i++) {
    lts_trail_push(&result, lts_selection_translate(trail->stops[i], from, to));
    if (i == trail->position)
      position = result.position;
  }
  *trail = result;
  trail->position = position;
}
