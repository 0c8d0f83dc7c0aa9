#include <stdio.h>

unsigned first(unsigned x);

int main(int argc, char **argv) {
  printf("%u\n", first((unsigned)argc));
  return 0;
}
