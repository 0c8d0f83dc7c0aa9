#include "core/analysis/code/lines.h"

static void test_renumbering_is_no_difference(void) {
  const char *before = "3:    ; preds = %1\n  %4 = add i32 %0, 1, !dbg !7\n\tjne\t.LBB0_2\n  ret\n";
  const char *after =
      "8:  ; preds = %2\n  %9 = add i32 %5, 2, !dbg !9\n\tjne\t.LBB4_7\n  ret\n  ret\n";
  g_autoptr(GArray) own = lts_lines_find_own(after, before);
  const guint expected[] = {1, 4};
  g_assert_cmpmem(own->data, own->len * sizeof(guint), expected, sizeof expected);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/lines/renumbering-is-no-difference", test_renumbering_is_no_difference);
  return g_test_run();
}
