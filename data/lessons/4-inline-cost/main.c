#include <stdio.h>

unsigned scramble(unsigned x, int thorough);

__attribute__((noinline)) unsigned quick(unsigned x) {
  return scramble(x, 0) + 1;
}

__attribute__((noinline)) unsigned careful(unsigned x) {
  return scramble(x, 1) + 1;
}

int main(int argc, char **argv) {
  printf("%u %u\n", quick((unsigned)argc), careful((unsigned)argc));
  return 0;
}
