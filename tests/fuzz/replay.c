/* Runs a fuzz target as an ordinary test: on its seeds, whole, cut short and with bytes changed,
 * and on the inputs in findings/ that once made it fail. */
#include "tests/fuzz/target.h"
#include "tests/support/project.h"

enum {
  N_VARIANTS = 200
};

/* The copy has the input's exact size, so that a sanitizer sees a read past its end. */
static void feed(const char *data, gsize size, gsize changed) {
  g_autofree uint8_t *copy = g_memdup2(data, MAX(size, 1));
  if (changed < size)
    copy[changed] ^= (uint8_t)g_test_rand_int_range(1, 256);
  g_assert_cmpint(LLVMFuzzerTestOneInput(copy, size), ==, 0);
}

static guint feed_folder(const char *path, guint n_variants) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  guint count = 0;
  for (const char *name; folder && (name = g_dir_read_name(folder)); count++) {
    g_autofree char *file = g_build_filename(path, name, NULL);
    g_autofree char *data = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(file, &data, &size, NULL));
    feed(data, size, size);
    for (guint i = 0; i < n_variants; i++) {
      gsize place = (gsize)g_test_rand_int_range(0, (gint32)size);
      feed(data, place, size);
      feed(data, size, place);
    }
  }
  return count;
}

static void test_damaged_input_does_no_harm(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "\"$G_TEST_SRCDIR/fuzz/seeds\" " TARGET);
  g_assert_cmpuint(feed_folder(project->directory, N_VARIANTS), >, 0);
  feed_folder(g_test_get_filename(G_TEST_DIST, "fuzz", "findings", TARGET, NULL), 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/fuzz/" TARGET "/damaged-input-does-no-harm", test_damaged_input_does_no_harm);
  return g_test_run();
}
