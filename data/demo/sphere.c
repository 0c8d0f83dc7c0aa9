/* The hottest code. It is small enough to import, and its inlining depends on the threshold. */
#include "tracer.h"

#include <math.h>

bool sphere_hit(const Sphere *sphere, const Ray *ray, Hit *hit) {
  Vector offset = vector_subtract(&sphere->centre, &ray->origin);
  double along = vector_dot(&offset, &ray->direction);
  double inside =
      scalar_square(sphere->radius) + scalar_square(along) - vector_dot(&offset, &offset);
  if (inside < 0)
    return false;
  double distance = along - sqrt(inside);
  if (distance <= 0 || distance >= hit->distance)
    return false;
  hit->distance = distance;
  hit->point = ray_at(ray, distance);
  Vector outwards = vector_subtract(&hit->point, &sphere->centre);
  hit->normal = vector_normalize(&outwards);
  hit->material = sphere->material;
  return true;
}
