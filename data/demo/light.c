/* The sky and two soft lamps. light_gather() is too large for the usual import limit. */
#include "tracer.h"

static const struct {
  Vector place;
  double power;
} lamps[] = {{{-5, 7, -6}, 0.8}, {{6, 4, -4}, 0.3}};

double light_sky(const Ray *ray) {
  return scalar_mix(0, 0.6, scalar_clamp(ray->direction.y));
}

static double shine(int lamp, const Ray *ray, const Hit *hit, uint32_t *random) {
  Vector place = lamps[lamp].place;
  place.x += random_next(random);
  place.y += random_next(random);
  place.z += random_next(random);
  Vector offset = vector_subtract(&place, &hit->point);
  Vector direction = vector_normalize(&offset);
  Ray towards = ray_leave(hit, &direction);
  Hit obstacle = {.distance = vector_dot(&offset, &direction)};
  if (scene_hit(&towards, &obstacle))
    return 0;
  Ray mirrored = ray_reflect(ray, hit);
  double gloss = scalar_clamp(vector_dot(&mirrored.direction, &direction));
  gloss = scalar_square(scalar_square(scalar_square(scalar_square(gloss))));
  double slant = scalar_clamp(vector_dot(&hit->normal, &direction));
  return lamps[lamp].power * (slant * material_scatter(hit) + 0.4 * gloss);
}

double light_gather(const Ray *ray, const Hit *hit, uint32_t *random) {
  double light = 0.05;
  for (int lamp = 0; lamp < 2; lamp++)
    light += shine(lamp, ray, hit, random);
  return light;
}
