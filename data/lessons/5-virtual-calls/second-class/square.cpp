#include "shape.h"

#include <stdlib.h>

struct Square : Shape {
  int corners() const override;
};

struct Polygon : Shape {
  int corners() const override;
};

int Square::corners() const {
  return 4;
}

int Polygon::corners() const {
  return 3 + rand() % 9;
}

__attribute__((noinline)) const Shape *make_shape() {
  if (getenv("POLYGON"))
    return new Polygon;
  return new Square;
}
