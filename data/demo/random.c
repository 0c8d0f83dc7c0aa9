/* A xorshift generator, so that every run draws the same picture. */
#include "tracer.h"

double random_next(uint32_t *state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  *state ^= *state << 5;
  return *state / 4294967296.0;
}
