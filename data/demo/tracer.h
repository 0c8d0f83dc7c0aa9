/* A small ray tracer that draws in characters.
 *
 * Every function, however small, has its body in a module and not in this header. So each call
 * between modules stays a call unless the link imports the callee and inlines it.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  double x, y, z;
} Vector;

typedef struct {
  Vector origin;
  Vector direction; /* Of length 1. */
} Ray;

typedef struct {
  double (*pattern)(const Vector *point); /* How much light it scatters there, from 0 to 1. */
  double mirror;                          /* How much it reflects. */
} Material;

typedef struct {
  double distance; /* Starts as the farthest that counts. */
  Vector point;
  Vector normal;
  const Material *material;
} Hit;

typedef struct {
  Vector centre;
  double radius;
  const Material *material;
} Sphere;

Vector vector_add(const Vector *a, const Vector *b);
Vector vector_subtract(const Vector *a, const Vector *b);
Vector vector_scale(const Vector *a, double factor);
Vector vector_cross(const Vector *a, const Vector *b);
Vector vector_normalize(const Vector *a);
double vector_dot(const Vector *a, const Vector *b);

double scalar_square(double value);
double scalar_clamp(double value);
double scalar_mix(double from, double to, double share);

Vector ray_at(const Ray *ray, double distance);
Ray ray_leave(const Hit *hit, const Vector *direction);
Ray ray_reflect(const Ray *ray, const Hit *hit);

double random_next(uint32_t *state);

bool sphere_hit(const Sphere *sphere, const Ray *ray, Hit *hit);
bool ground_hit(const Ray *ray, Hit *hit);
bool scene_hit(const Ray *ray, Hit *hit);

extern const Material material_chalk, material_chrome, material_tiles, material_stripes;
double material_scatter(const Hit *hit);

double light_sky(const Ray *ray);
double light_gather(const Ray *ray, const Hit *hit, uint32_t *random);

Ray camera_ray(double across, double down);
double trace_pixel(int column, int row, int n_samples);

extern int canvas_width, canvas_height;
void canvas_put(int column, double brightness);
void canvas_put_number(double brightness);
