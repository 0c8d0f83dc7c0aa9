#include <stdio.h>

int area(int width, int height);

int main(int argc, char **argv) {
  printf("%d\n", area(6, 7));
  return 0;
}
