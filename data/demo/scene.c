/* What there is to see. Importing scene_hit() promotes the static table that it reads. */
#include "tracer.h"

static const Sphere spheres[] = {
    {{0, 1, 0}, 1, &material_chrome},           {{-2.1, 0.8, -0.4}, 0.8, &material_chalk},
    {{2.1, 0.8, -0.3}, 0.8, &material_stripes}, {{-0.9, 0.3, -1.7}, 0.3, &material_chalk},
    {{1, 0.3, -1.8}, 0.3, &material_chrome},
};

bool scene_hit(const Ray *ray, Hit *hit) {
  bool found = ground_hit(ray, hit);
  for (unsigned i = 0; i < sizeof spheres / sizeof *spheres; i++)
    found |= sphere_hit(&spheres[i], ray, hit);
  return found;
}
