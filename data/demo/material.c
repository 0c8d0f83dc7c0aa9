/* Surfaces. A pattern is called through a pointer, so no threshold has it inlined. */
#include "tracer.h"

#include <math.h>

static double plain(const Vector *point) {
  (void)point;
  return 0.9;
}

static double checkered(const Vector *point) {
  return (lround(point->x) + lround(point->z)) % 2 ? 0.1 : 0.45;
}

static double striped(const Vector *point) {
  return lround(point->y * 4) % 2 ? 0.35 : 1;
}

const Material material_chalk = {plain, 0};
const Material material_chrome = {plain, 0.7};
const Material material_tiles = {checkered, 0.1};
const Material material_stripes = {striped, 0};

double material_scatter(const Hit *hit) {
  return hit->material->pattern(&hit->point);
}
