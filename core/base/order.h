/* For the functions that sort. */
#pragma once

#include <string.h>

/* Negative, zero or positive, for numbers of any type. */
#define LTS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* For an array of strings: the order of their bytes, whatever the locale. */
static inline int lts_compare_texts(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}
