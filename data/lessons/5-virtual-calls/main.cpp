#include "shape.h"

#include <stdio.h>

extern "C" __attribute__((noinline))
int count(const Shape *shape) {
  return shape->corners() + 1;
}

int main() {
  printf("%d\n", count(make_shape()));
}
