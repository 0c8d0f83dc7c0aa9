/* Plane geometry for drawings. The y axis points down. */
#pragma once

#include <glib.h>

typedef struct {
  double x;
  double y;
} LtsXy;

typedef struct {
  double x;
  double y;
  double width;
  double height;
} LtsBox;

static inline gboolean lts_box_contains(LtsBox box, LtsXy point) {
  return point.x >= box.x && point.x < box.x + box.width && point.y >= box.y &&
         point.y < box.y + box.height;
}

static inline LtsXy lts_box_get_centre(LtsBox box) {
  return (LtsXy){box.x + box.width / 2, box.y + box.height / 2};
}

static inline LtsBox lts_box_inset(LtsBox box, double margin) {
  return (LtsBox){box.x + margin, box.y + margin, MAX(box.width - 2 * margin, 0),
                  MAX(box.height - 2 * margin, 0)};
}
