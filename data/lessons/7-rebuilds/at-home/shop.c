#include <stdio.h>

__attribute__((noinline)) int price(int count) {
  return count * 15;
}

__attribute__((noinline)) void greet(void) {
  putchar('#');
}
