#include <stdio.h>

unsigned digest(unsigned x);

__attribute__((noinline)) unsigned churn(unsigned rounds) {
  unsigned sum = 0;
  if (rounds == 12345) puts("lucky");
  for (unsigned i = 0; i < rounds; i++)
    sum += digest(i + 2);
  return sum;
}

int main(int argc, char **argv) {
  unsigned total = 0;
  for (unsigned turn = 0; turn < 5000; turn++)
    total += churn(turn % 40 + (unsigned)argc);
  printf("%u\n", total);
  return 0;
}
