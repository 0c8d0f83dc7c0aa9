#include "core/report/document.h"

#include <math.h>

static LtsDoc *make_sample(void) {
  LtsDoc *doc = lts_doc_section(NULL, NULL, "Run {id}", lts_id("id", 3));
  lts_doc_say(doc, "Size", "{} bytes in {_where} {nothing}", lts_count(NULL, 12),
              lts_text("_where", "{id}"));
  LtsDoc *steps = lts_doc_list(doc, "steps", NULL);
  lts_doc_say(steps, "Inlining", "The cost of {cost} is over the threshold.", lts_kind("costly"),
              lts_count("cost", 300));
  lts_doc_keyed(lts_doc_say(doc, "Try", "{}", lts_code(NULL, "ltoscope build --set a=1 --set b=2")),
                "remedy");
  lts_doc_list(doc, "none", "Nothing is here");
  LtsDoc *table =
      lts_doc_table(lts_doc_section(doc, NULL, "Modules"), "modules", "Module", "Cycles", "Bytes");
  lts_doc_row(table, lts_module_named("module", "library/of/many/folders/parser.o"),
              lts_seconds("seconds", NAN), lts_count("bytes", 7), lts_flag("reused", TRUE));
  lts_doc_only(lts_doc_row(table, lts_text(NULL, "all\033"), lts_missing(NULL), lts_id(NULL, 700)),
               LTS_IN_WORDS);
  return doc;
}

static void test_text_fits_the_width_but_keeps_commands_whole(void) {
  g_autoptr(LtsDoc) doc = make_sample();
  g_autofree char *text = lts_doc_to_text(doc, 30);
  g_assert_cmpstr(text, ==,
                  "Run 3\n"
                  "Size      12 bytes in {id}\n"
                  "          {nothing}\n"
                  "Inlining  The cost of 300 is\n"
                  "          over the threshold.\n"
                  "Try       ltoscope build --set a=1 --set b=2\n"
                  "\n"
                  "Modules\n"
                  "  Module                 Bytes\n"
                  "  library…ders/parser.o      7\n"
                  "  all                      700\n");
}

static void test_a_word_that_no_line_holds_is_broken(void) {
  g_autoptr(LtsDoc) doc = lts_doc_say(NULL, NULL, "See {} or “{}”.",
                                      lts_text(NULL, "--script=ä/long/way/down/the/tree"),
                                      lts_code(NULL, "a/command/that/stays/whole"));
  g_autofree char *text = lts_doc_to_text(doc, 20);
  g_assert_cmpstr(text, ==,
                  "See\n--script=ä/long/way/\ndown/the/tree or\n“a/command/that/stays/whole”.\n");
}

static void test_json_has_the_shape_of_the_keys(void) {
  g_autoptr(LtsDoc) doc = make_sample();
  g_autoptr(JsonNode) root = lts_doc_to_json(doc);
  g_autofree char *compact = json_to_string(root, FALSE);
  g_assert_cmpstr(g_strdelimit(compact, "\"", '\''), ==,
                  "{'id':3,'steps':[{'kind':'costly','cost':300,"
                  "'sentence':'The cost of 300 is over the threshold.'}],"
                  "'remedy':'ltoscope build --set a=1 --set b=2','none':[],"
                  "'modules':[{'module':'library/of/many/folders/parser.o','seconds':null,"
                  "'bytes':7,'reused':true}]}");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/document/text-fits-the-width-but-keeps-commands-whole",
                  test_text_fits_the_width_but_keeps_commands_whole);
  g_test_add_func("/document/a-word-that-no-line-holds-is-broken",
                  test_a_word_that_no_line_holds_is_broken);
  g_test_add_func("/document/json-has-the-shape-of-the-keys", test_json_has_the_shape_of_the_keys);
  return g_test_run();
}
