/* Bars in lanes along an axis of seconds. The wheel zooms; a drag or an arrow key pans. A click
 * emits "chosen" with a bar's `id`, and a double click "activated". */
#pragma once

#include "ui/widgets/drawing.h"

#define LTS_TYPE_LANES (lts_lanes_get_type())
G_DECLARE_FINAL_TYPE(LtsLanes, lts_lanes, LTS, LANES, LtsDrawing)

typedef enum {
  LTS_BAR_SOLID,
  LTS_BAR_FRAME, /* A label and an outline, over solid bars. */
  LTS_BAR_LEVEL, /* It fills `share` of its lane's height. */
  LTS_BAR_UNDERLINE,
} LtsBarShape;

typedef struct {
  guint lane;
  double start;
  double end;
  LtsBarShape shape;
  LtsColour colour;
  double share;
  guint32 id;        /* LTS_NONE if it cannot be chosen. */
  char *label;       /* It takes both. They are optional. */
  char *description; /* Of bars that overlap, the last with one counts. */
} LtsBar;

void lts_lanes_clear(LtsLanes *self);
/* Returns the lane's position. `title` can be empty. */
guint lts_lanes_add_lane(LtsLanes *self, const char *title);
void lts_lanes_add(LtsLanes *self, LtsBar bar);
/* Outlines the frames with this id. */
void lts_lanes_select(LtsLanes *self, guint32 id);
