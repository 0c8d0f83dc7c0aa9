#include <stdio.h>

int twice(int x);
unsigned digest(unsigned x);

int main(int argc, char **argv) {
  printf("%u\n", digest((unsigned)twice(argc)));
  return 0;
}
