#include <stdio.h>
int full(void), percent(int share);
void drain(float *level);

__attribute__((noinline))
int cycle(int *state, float *level) {
  *state = full();
  drain(level);
  return percent(*state);
}

int main(void) {
  int state;
  void *volatile same = &state;
  int left = cycle(&state, same);
  printf("%d\n", left);
  return left != 0;
}
