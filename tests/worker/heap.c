#include "app/worker/heap.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Past the largest size class. */
#define MOST_BYTES 70000

static gboolean is_filled(const guint8 *bytes, gsize size, guint8 value) {
  return size == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* Makes and drops objects of all sizes, and returns how many were misaligned or overwritten. */
static gpointer count_damaged(gpointer seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(GPOINTER_TO_UINT(seed));
  guint8 *objects[256] = {NULL};
  gsize sizes[256] = {0}, n_damaged = 0;
  for (guint step = 0; step < 20000; step++) {
    guint8 slot = (guint8)g_rand_int(random);
    n_damaged += !is_filled(objects[slot], sizes[slot], slot);
    lts_delete(objects[slot]);
    sizes[slot] = (gsize)g_rand_int_range(random, 0, MOST_BYTES) >> g_rand_int_range(random, 0, 12);
    objects[slot] = memset(lts_new(sizes[slot]), slot, sizes[slot]);
    n_damaged += (guintptr)objects[slot] % 16 != 0;
  }
  return GSIZE_TO_POINTER(n_damaged);
}

static void test_objects_never_overlap_even_across_threads(void) {
  GThread *other = g_thread_new(NULL, count_damaged, GUINT_TO_POINTER(1));
  g_assert_null(count_damaged(GUINT_TO_POINTER(2)));
  g_assert_null(g_thread_join(other));
}

static void test_a_freed_block_serves_the_next_object_of_its_size(void) {
  void *first = lts_new(100);
  lts_delete_sized(first, 100);
  g_assert_true(lts_new(200) != first);
  g_assert_true(lts_new(110) == first);
}

static void test_an_object_gets_the_alignment_that_it_asks_for(void) {
  for (gsize alignment = 8; alignment <= 4096; alignment *= 2) {
    void *object = lts_new_aligned_or_null(alignment, alignment, NULL);
    g_assert_cmpuint((guintptr)object % alignment, ==, 0);
    lts_delete_aligned(object, alignment);
  }
}

static void test_a_fork_keeps_its_parents_objects(void) {
  guint8 *inherited = memset(lts_new(500), 7, 500);
  pid_t child = fork();
  if (child == 0)
    _exit(count_damaged(GUINT_TO_POINTER(3)) || !is_filled(inherited, 500, 7));
  int status = -1;
  g_assert_cmpint(waitpid(child, &status, 0), ==, child);
  g_assert_cmpint(status, ==, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/heap/objects-never-overlap-even-across-threads",
                  test_objects_never_overlap_even_across_threads);
  g_test_add_func("/heap/a-freed-block-serves-the-next-object-of-its-size",
                  test_a_freed_block_serves_the_next_object_of_its_size);
  g_test_add_func("/heap/an-object-gets-the-alignment-that-it-asks-for",
                  test_an_object_gets_the_alignment_that_it_asks_for);
  g_test_add_func("/heap/a-fork-keeps-its-parents-objects", test_a_fork_keeps_its_parents_objects);
  return g_test_run();
}
