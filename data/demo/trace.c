/* Follows rays from the camera through their reflections. */
#include "tracer.h"

static double follow(const Ray *ray, int bounces_left, uint32_t *random) {
  Hit hit = {.distance = 14};
  if (!scene_hit(ray, &hit))
    return light_sky(ray);
  double light = light_gather(ray, &hit, random);
  if (bounces_left == 0 || hit.material->mirror == 0)
    return light;
  Ray mirrored = ray_reflect(ray, &hit);
  return scalar_mix(light, follow(&mirrored, bounces_left - 1, random), hit.material->mirror);
}

double trace_pixel(int column, int row, int n_samples) {
  uint32_t random = 2654435761U * (uint32_t)(row * canvas_width + column + 1);
  double sum = 0;
  for (int i = 0; i < n_samples; i++) {
    double across = 2 * (column + random_next(&random)) / canvas_width - 1;
    double down = 2 * (row + random_next(&random)) / canvas_height - 1;
    Ray ray = camera_ray(across, down);
    sum += follow(&ray, 3, &random);
  }
  return sum / n_samples;
}
