/* Rays. These call into vector.c, so importing one starts a chain, along which the limit decays. */
#include "tracer.h"

Vector ray_at(const Ray *ray, double distance) {
  Vector stride = vector_scale(&ray->direction, distance);
  return vector_add(&ray->origin, &stride);
}

/* Starts just off the surface, so as not to hit it again. */
Ray ray_leave(const Hit *hit, const Vector *direction) {
  Vector lift = vector_scale(&hit->normal, 1e-6);
  return (Ray){vector_add(&hit->point, &lift), *direction};
}

Ray ray_reflect(const Ray *ray, const Hit *hit) {
  Vector bounce = vector_scale(&hit->normal, 2 * vector_dot(&ray->direction, &hit->normal));
  Vector direction = vector_subtract(&ray->direction, &bounce);
  return ray_leave(hit, &direction);
}
