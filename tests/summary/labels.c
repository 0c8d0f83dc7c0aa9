#include "core/summary/labels.h"

static void test_a_label_is_the_least_that_tells_a_name_apart(void) {
  static const char *const cases[][2] = {
      {"src/deep/only.o", "only.o"},
      {"lib/libz.a(alone.o)", "alone.o"},
      {"log.o", "log.o"},
      {"builtin/log.o", "builtin/log.o"},
      {"out/libgit.a(log.o)", "libgit.a(log.o)"},
      {"out/libgit.a(log.o#2)", "log.o#2"},
      {"top/a/util/io.o", "a/util/io.o"},
      {"top/b/util/io.o", "b/util/io.o"},
      {"top/net/io.o", "net/io.o"},
      {"one/libx.a(x.o)", "one/libx.a(x.o)"},
      {"two/libx.a(x.o)", "two/libx.a(x.o)"},
      {"libtext.rlib(text.text.98f2560c-cgu.3.rcgu.o)", "text-cgu.3"},
      {"app.rand.11aa-cgu.0.rcgu.o", "app.rand.11aa-cgu.0.rcgu.o"},
      {"app.rand.22bb-cgu.0.rcgu.o", "app.rand.22bb-cgu.0.rcgu.o"},
  };
  const char *names[G_N_ELEMENTS(cases)];
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    names[i] = cases[i][0];
  g_autoptr(GHashTable) labels = lts_labels_new(names, G_N_ELEMENTS(names));
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(g_hash_table_lookup(labels, names[i]), ==, cases[i][1]);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/labels/a-label-is-the-least-that-tells-a-name-apart",
                  test_a_label_is_the_least_that_tells_a_name_apart);
  return g_test_run();
}
