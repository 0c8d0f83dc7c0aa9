#include "core/base/shell.h"

static void test_a_line_is_split_at_its_operators_alone(void) {
  static const char *const cases[][2] = {
      {": && cd a&&cc x.o;b|c", ": # cd a#cc x.o#b#c"},
      {"(cd a; cc x.o) 2>log", "cd a# cc x.o#2#log"},
      {"cc x.o 2>&1 >map", "cc x.o#2#1 #map"},
      {"cc 'a;\\' \"b\\\";\" c\\;d", "cc 'a;\\' \"b\\\";\" c\\;d"},
      {"cc $(a | b $(c) ')') `d; e`;f", "cc $(a | b $(c) ')') `d; e`#f"},
      {"cc 'never closed; $(", "cc 'never closed; $("},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(GStrv) commands = lts_shell_split(cases[i][0]);
    g_autofree char *joined = g_strjoinv("#", commands);
    g_assert_cmpstr(joined, ==, cases[i][1]);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/shell/a-line-is-split-at-its-operators-alone",
                  test_a_line_is_split_at_its_operators_alone);
  return g_test_run();
}
