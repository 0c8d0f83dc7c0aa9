#include <stdio.h>

int celsius(int fahrenheit);

int main(int argc, char **argv) {
  printf("%d\n", celsius(argc + 211));
  return 0;
}
