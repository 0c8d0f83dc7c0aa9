#include "shape.h"

#include <stdlib.h>

struct Square : Shape {
  int corners() const override;
};

int Square::corners() const {
  return 4;
}

__attribute__((noinline)) const Shape *make_shape() {
  return new Square;
}
