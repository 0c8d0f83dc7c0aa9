/* The picture, as characters. */
#include "tracer.h"

#include <stdio.h>

/* No module writes these, which only the link can know. It makes them constants. */
int canvas_width = 78;
int canvas_height = 20;

void canvas_put(int column, double brightness) {
  static const char shades[] = " .:-=+*#%@";
  putchar(shades[(int)(scalar_clamp(brightness) * 9)]);
  if (column == canvas_width - 1)
    putchar('\n');
}

/* Nothing calls this, so the link drops it. */
void canvas_put_number(double brightness) {
  printf("%.3f\n", brightness);
}
