#include "core/base/files.h"
#include "core/base/paths.h"
#include "tests/support/mixer.h"

static void test_claims_hold(gconstpointer name) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(JsonNode) result =
      lts_project_read_json(project, "ltoscope lesson --check --json %s", (const char *)name);
  g_assert_cmpint(json_object_get_int_member(json_node_get_object(result), "claims"), >=, 5);
}

static LtsProject *write_lesson(const char *step) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "mine/main.c", "int one(void); int main() { return one() - 1; }");
  lts_project_write(project, "mine/one.c", "int one(void) { return 1; }");
  g_autofree char *text = g_strconcat("\xef\xbb\xbf[Lesson]\r\nTitle = Mine\r\nQuestion=Why?\r\n"
                                      "[Only]\r\nText=Look.\r\n",
                                      step, NULL);
  lts_project_write(project, "mine/lesson.ini", text);
  return project;
}

static void test_false_claim_fails_the_check(void) {
  g_autoptr(LtsProject) project = write_lesson("Claims=inlined one; not imported one");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope lesson --check mine/");
  lts_assert_contains(message, "step 1: “not imported one” is false");
  g_assert_null(strstr(message, "inlined"));
}

static void test_mistakes_are_named(void) {
  static const char *const cases[][2] = {
      {"Set=-Wl,--load-pass-plugin=x.so", "a step can set knobs and what-ifs"},
      {"Claim=live one", "[Only]: there is no key “Claim”; did you mean “Claims”?"},
      {"Claims=inlind one", "inlined"},
      {"Claims=assembly main", "is no claim"},
      {"View=grpah", "graph"},
      {"Set=import-limit=3", "import-instr-limit"},
      {"[Only] \r\nText=Again.", "line 6: there is a group [Only] already"},
      {"Claims=dead main\nClaims = live main", "line 7: this group has a key “Claims” already"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LtsProject) project = write_lesson(cases[i][0]);
    g_autofree char *message = lts_project_fail(project, 1, "ltoscope lesson mine/lesson.ini");
    lts_assert_contains(message, "mine/lesson.ini");
    lts_assert_contains(message, cases[i][1]);
  }
}

static void test_own_lesson_is_listed_and_keeps_the_students_work(void) {
  g_autoptr(LtsProject) project = write_lesson("");
  lts_project_run(project, "mkdir -p $XDG_DATA_HOME/ltoscope/lessons\n"
                           "mv mine $XDG_DATA_HOME/ltoscope/lessons\n"
                           "ltoscope lesson --json >list.json\n"
                           "ltoscope lesson mine\n"
                           "cd $XDG_DATA_HOME/ltoscope/exercises/mine-*\n"
                           "./compile && ltoscope build | grep 'Compiled 0 of'\n"
                           "sed -i s/1/8/ one.c\n"
                           "ltoscope lesson mine\n"
                           "./compile && ltoscope build -o edited\n"
                           "./edited || test $? = 7");
  lts_assert_json(project, "list.json", "j ->> '$.lessons[9].title'", "Mine");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autofree char *folder = lts_paths_dup_data("lessons");
  g_auto(GStrv) names = lts_folder_list(folder, NULL);
  for (GStrv name = names; *name; name++) {
    g_autofree char *path = g_strconcat("/lesson/claims-hold/", *name, NULL);
    g_test_add_data_func(path, *name, test_claims_hold);
  }
  g_test_add_func("/lesson/false-claim-fails-the-check", test_false_claim_fails_the_check);
  g_test_add_func("/lesson/mistakes-are-named", test_mistakes_are_named);
  g_test_add_func("/lesson/own-lesson-is-listed-and-keeps-the-students-work",
                  test_own_lesson_is_listed_and_keeps_the_students_work);
  return g_test_run();
}
