#include <stdio.h>

extern _Thread_local int calls;
int weigh(int value, int unused);

__attribute__((noinline))
int tally(void) {
  return calls;
}

int main(int argc, char **argv) {
  int weight = weigh(argc, 99);
  weight += argc;
  printf("%d %d\n", weight, tally());
  return 0;
}
