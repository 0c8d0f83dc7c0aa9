#include <stdio.h>

int price(int count);
void greet(void);

int main(int argc, char **argv) {
  greet();
  printf("%d\n", price(argc));
  return 0;
}
