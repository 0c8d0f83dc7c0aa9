#include "shapes.h"

int Rectangle::area() const {
  return width * height;
}

int Rectangle::perimeter() const {
  return 2 * (width + height);
}
