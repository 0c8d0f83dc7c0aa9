/* tracer [SAMPLES]: draws the scene with that many rays for each character. */
#include "tracer.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  long n_samples = argc > 1 ? strtol(argv[1], NULL, 10) : 200;
  if (n_samples < 1 || n_samples > 1000000) {
    fputs("usage: tracer [SAMPLES], from 1 to 1000000\n", stderr);
    return 2;
  }
  for (int row = 0; row < canvas_height; row++)
    for (int column = 0; column < canvas_width; column++)
      canvas_put(column, trace_pixel(column, row, (int)n_samples));
  return 0;
}
