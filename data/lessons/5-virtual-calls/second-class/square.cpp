#include "shape.h"

#include <stdlib.h>

struct Square : Shape {
  int corners() const override;
};

int Square::corners() const {
  return 4;
}

struct Polygon : Shape { int corners() const override { return rand(); } };
__attribute__((noinline)) const Shape *make_shape() {
  if (getenv("POLYGON")) return new Polygon;
  return new Square;
}
