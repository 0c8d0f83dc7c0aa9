#include <stdio.h>

int price(int count) {
  return count * 12;
}

__attribute__((noinline)) void greet(void) {
  putchar('$');
}
