/* Where a matrix's cells are in a widget, and how they look. The headers stay as the cells scroll.
 */
#pragma once

#include "core/analysis/map/matrix.h"
#include "ui/widgets/paint.h"

/* A row and a column. -1 is the header. */
typedef struct {
  int row;
  int column;
} LtsGridPlace;

typedef struct {
  const LtsMatrix *matrix;
  LtsBox area;  /* Of the cells. */
  double pitch; /* The side of one. */
  LtsXy scrolled;
} LtsGrid;

LtsBox lts_grid_get_box(const LtsGrid *grid, LtsGridPlace place);
/* Both places have -1 twice for none. */
void lts_grid_paint(const LtsGrid *grid, const LtsPainter *painter, LtsGridPlace chosen,
                    LtsGridPlace hovered);
