#include <stdio.h>

unsigned digest(unsigned x);

__attribute__((noinline)) unsigned churn(unsigned rounds) {
  unsigned sum = 0;
  for (unsigned i = 0; i < rounds; i++)
    sum += digest(i + 2);
  return sum;
}

int main(int argc, char **argv) {
  printf("%u\n", churn(100000U * (unsigned)argc));
  return 0;
}
