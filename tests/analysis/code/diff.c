#include "core/analysis/code/diff.h"

/* A row is its two line numbers, with `=` between them, `~` for other registers, or else `|`. */
static void assert_rows(const char *before, const char *after, gboolean are_listings,
                        const char *expected) {
  g_auto(GStrv) old = lts_text_split_lines(before);
  g_auto(GStrv) new = lts_text_split_lines(after);
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) rows = lts_diff_align((const char *const *)old, (const char *const *)new,
                                          are_listings, NULL, &error);
  g_assert_no_error(error);
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < rows->len; i++) {
    LtsDiffRow row = g_array_index(rows, LtsDiffRow, i);
    g_string_append_printf(text, "%s%.0u%c%.0u", i ? " " : "", row.lines[0] + 1, "=~|"[row.kind],
                           row.lines[1] + 1);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void test_texts(void) {
  assert_rows("a\nb\nc\nd\n", "a\nx\ny\nc\n", FALSE, "1=1 2|2 |3 3=4 4|");
  assert_rows("", "a\n", FALSE, "|1");
  assert_rows("", "", FALSE, "");
  assert_rows("\uFEFFa\r\n\r\nb", "a\n\nb\n", FALSE, "1=1 2=2 3=3");
  assert_rows("x %1\n", "x %2\n", FALSE, "1|1");
}

static void test_listings(void) {
  assert_rows("%1 = call @f.llvm.12()\n5:\nret %1\n",
              "%7 = add\n%8 = call @f.llvm.9()\n9:\nret %8\n", TRUE, "|1 1=2 2=3 3=4");
  assert_rows("movl %eax, 8(%rsp)\njmp .LBB0_1\naddl $1, %eax\n",
              "movl %ecx, 16(%rsp)\njmp .LBB2_7\naddl $2, %eax\n", TRUE, "1~1 2=2 3|3");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/diff/texts-are-aligned", test_texts);
  g_test_add_func("/diff/listings-are-aligned-past-numbers-and-registers", test_listings);
  return g_test_run();
}
