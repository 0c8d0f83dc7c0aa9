#include "shapes.h"

#include <cstdio>

int main(int count, char **) {
  Rectangle shape{count, 7};
  std::printf("%d\n", shape.area());
}
