/* The smallest functions: even an import limit of 5 lets them through. */
#include "tracer.h"

double scalar_square(double value) {
  return value * value;
}

double scalar_clamp(double value) {
  double positive = value > 0 ? value : 0;
  return positive < 1 ? positive : 1;
}

double scalar_mix(double from, double to, double share) {
  return from + (to - from) * share;
}
