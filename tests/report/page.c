#include "tests/support/mixer.h"

static void test_the_trace_has_every_phase_and_each_compiled_backend(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build -j 2; ltoscope build\n"
                           "ltoscope export trace cold --run 1; ltoscope export trace - >warm");
  const char *counts = "(SELECT count(*) FILTER (WHERE value ->> 'cat' = 'backend') || ' ' ||"
                       " count(*) FILTER (WHERE value ->> 'cat' = 'step')"
                       " FROM json_each(j, '$.traceEvents'))";
  lts_assert_json(project, "cold", counts, "3 9");
  lts_assert_json(project, "warm", counts, "0 0");
  /* A viewer needs the spans of one track to nest or to follow each other. */
  lts_assert_json(project, "cold",
                  "(WITH s AS (SELECT value ->> 'tid' AS track, value ->> 'ts' AS start,"
                  " (value ->> 'ts') + (value ->> 'dur') AS end FROM json_each(j, '$.traceEvents'))"
                  " SELECT count(*) FROM s a JOIN s b USING (track)"
                  " WHERE a.start < b.start AND b.start < a.end AND a.end < b.end)",
                  "0");
}

static void collect_text(GMarkupParseContext *context, const char *text, gsize size, gpointer all,
                         GError **error) {
  g_string_append_len(all, text, (gssize)size);
}

static void test_the_report_stands_alone_and_keeps_names_as_text(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_mixer_write(project);
  lts_project_run(project, "clang -O2 -flto=thin -c step.c stir.c\n"
                           "clang -O2 -flto=thin -c main.c -o $'<script>&\\xff.o'\n"
                           "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld *.o\n"
                           "ltoscope build --set import-instr-limit=5; ltoscope build\n"
                           "ltoscope cache --clear; ltoscope export --against 1 report page.html");
  g_autofree char *page = lts_project_read(project, "cat page.html");
  g_assert_false(g_regex_match_simple("<script|src=|href=|url\\(", page, 0, 0));
  lts_assert_contains(page, "<rect ");

  g_autoptr(GString) text = g_string_new(NULL);
  const GMarkupParser parser = {.text = collect_text};
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, text, NULL);
  g_assert_true(g_markup_parse_context_parse(context, page, -1, NULL) &&
                g_markup_parse_context_end_parse(context, NULL));
  lts_assert_contains(text->str, "<script>&\uFFFD.o");
  lts_assert_contains(text->str, "step: 0 → 1 inlined");

  g_free(lts_project_fail(project, 2, "ltoscope export report ./project.ltoscope"));
  lts_project_assert_query(project, "SELECT count(*) FROM runs", "2");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/report/the-trace-has-every-phase-and-each-compiled-backend",
                  test_the_trace_has_every_phase_and_each_compiled_backend);
  g_test_add_func("/report/the-report-stands-alone-and-keeps-names-as-text",
                  test_the_report_stands_alone_and_keeps_names_as_text);
  return g_test_run();
}
