#include "shapes.h"

#include <stdio.h>

int main(int count, char **words) {
  printf("%d\n", area(count, 7));
  return 0;
}
