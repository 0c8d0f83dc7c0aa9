/* The plane at height 0. */
#include "tracer.h"

bool ground_hit(const Ray *ray, Hit *hit) {
  if (ray->direction.y >= 0)
    return false;
  double distance = -ray->origin.y / ray->direction.y;
  if (distance >= hit->distance)
    return false;
  *hit = (Hit){distance, ray_at(ray, distance), {0, 1, 0}, &material_tiles};
  return true;
}
