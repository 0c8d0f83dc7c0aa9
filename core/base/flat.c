#include "core/base/flat.h"

#include <sys/mman.h>

#define HUGE_PAGE_BYTES ((gsize)2 << 20)

gpointer lts_flat_allocate(gsize count, gsize size) {
  /* One entry more, so that an empty array is not NULL. */
  char *array = g_malloc0_n(count + 1, size);
  gsize before = -(guintptr)array % HUGE_PAGE_BYTES;
  if (count * size >= before + HUGE_PAGE_BYTES)
    madvise(array + before, (count * size - before) & -HUGE_PAGE_BYTES, MADV_HUGEPAGE);
  return array;
}
