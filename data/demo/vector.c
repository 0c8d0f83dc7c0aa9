/* Arithmetic in three dimensions: a few instructions each, and called from everywhere. */
#include "tracer.h"

#include <math.h>

Vector vector_add(const Vector *a, const Vector *b) {
  return (Vector){a->x + b->x, a->y + b->y, a->z + b->z};
}

Vector vector_subtract(const Vector *a, const Vector *b) {
  return (Vector){a->x - b->x, a->y - b->y, a->z - b->z};
}

Vector vector_scale(const Vector *a, double factor) {
  return (Vector){a->x * factor, a->y * factor, a->z * factor};
}

Vector vector_cross(const Vector *a, const Vector *b) {
  return (Vector){a->y * b->z - a->z * b->y, a->z * b->x - a->x * b->z, a->x * b->y - a->y * b->x};
}

Vector vector_normalize(const Vector *a) {
  return vector_scale(a, 1 / sqrt(vector_dot(a, a)));
}

double vector_dot(const Vector *a, const Vector *b) {
  return a->x * b->x + a->y * b->y + a->z * b->z;
}
