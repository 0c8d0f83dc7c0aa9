#include "core/settings/settings.h"
#include "tests/support/project.h"

static void append_row(GString *table, LtsKnob knob) {
  const LtsKnobInfo *info = lts_knob_get_info(knob);
  g_autofree char *usual = lts_knob_format_value(knob, info->usual);
  g_autofree char *flag = lts_knob_dup_linker_flag(knob, info->usual);
  g_autofree char *choices = info->choices ? g_strjoinv(", ", (char **)info->choices) : NULL;
  g_string_append_printf(table, "| `%s` | %s | %s", info->name, usual, info->explanation);
  if (choices)
    g_string_append_printf(table, " One of %s.", choices);
  g_string_append_printf(table, flag ? " | `%s` |\n" : " | none |\n", flag);
}

static void test_the_manual_has_the_table_of_knobs(void) {
  g_autoptr(GString) table = g_string_new("|---|---|---|---|\n");
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    append_row(table, knob);
  g_string_append_c(table, '\n');
  g_autofree char *path = g_test_build_filename(G_TEST_DIST, "..", "docs", "commands.md", NULL);
  g_autofree char *manual = NULL;
  g_assert_true(g_file_get_contents(path, &manual, NULL, NULL));
  if (!strstr(manual, table->str))
    g_error("%s should have this table:\n%s", path, table->str);
}
int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/knobs/the-manual-has-the-table-of-knobs",
                  test_the_manual_has_the_table_of_knobs);
  return g_test_run();
}
