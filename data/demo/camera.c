/* Where the picture is taken from. Inlined, the vector arithmetic on constants folds away. */
#include "tracer.h"

/* `across` and `down` run from -1 to 1. */
Ray camera_ray(double across, double down) {
  const Vector eye = {0, 2, -6.5};
  const Vector target = {0, 0.75, 0};
  const Vector up = {0, 1, 0};
  Vector sight = vector_subtract(&target, &eye);
  Vector forward = vector_normalize(&sight);
  Vector side = vector_cross(&up, &forward);
  Vector below = vector_cross(&side, &forward);
  Vector sideways = vector_scale(&side, 0.52 * across);
  Vector downwards = vector_scale(&below, 0.27 * down);
  Vector shift = vector_add(&sideways, &downwards);
  Vector direction = vector_add(&forward, &shift);
  return (Ray){eye, vector_normalize(&direction)};
}
