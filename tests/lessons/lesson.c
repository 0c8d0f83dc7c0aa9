/* Lessons of one's own, on the command line. tests/ui/shell/course.c has the bundled ones. */
#include "core/lessons/author.h"
#include "core/lessons/consent.h"
#include "tests/support/mixer.h"

static LtsProject *write_lesson(const char *step) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "mine/main.c", "int one(void); int main() { return one() - 1; }");
  lts_project_write(project, "mine/one.c", "int one(void) { return 1; }");
  g_autofree char *text = g_strconcat("\xef\xbb\xbf[Lesson]\r\nTitle = Mine\rQuestion=Why?\r\n"
                                      "[Only]\r\nText=Look.\r\n",
                                      step, NULL);
  lts_project_write(project, "mine/lesson.ini", text);
  return project;
}

static void test_false_claim_fails_the_check(void) {
  g_autoptr(LtsProject) project = write_lesson("Claims=inlined one; not imported one");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope lesson --check mine/");
  lts_assert_contains(message, "line 6, step 1: “not imported one” is false");
  g_assert_null(strstr(message, "“inlined"));
}

static void test_mistakes_are_named(void) {
  static const char *const cases[][2] = {
      {"Set=-Wl,--load-pass-plugin=x.so", "a step can set knobs and what-ifs"},
      {"Claim=live one", "line 6: [Only]: there is no key “Claim”; did you mean “Claims”?"},
      {"Claims=inlind one", "inlined"},
      {"Claims=assembly main", "is no claim"},
      {"View=grpah", "graph"},
      {"Set=import-limit=3", "import-instr-limit"},
      {"goes on here", "line 6: this is neither Key=value nor a [group]"},
      {"Select=caf\xe9", "line 6: this is not UTF-8"},
      {"\n edit = nowhere", "line 7: [Only]: the lesson has no subfolder “nowhere”"},
      {"Edit=..", "line 6: [Only]: the lesson has no subfolder"},
      {"Remove=uno.c", "line 6: the program has no file “uno.c”"},
      {"View=decisions\nTable=inline", "line 7: [Only]: "},
      {"Task=Well?\nFind=size one 1\nAnswer=1", "line 7: [Only]: “Find”"},
      {"Hint=Think.", "line 6: [Only]: a task needs one of"},
      {"[Next]", "line 6: [Next]: “Text” is missing"},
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
  lts_assert_json(project, "list.json", "j ->> '$.lessons[12].title'", "Mine");
}

static void test_only_a_lesson_that_arranges_views_must_show_its_claims(void) {
  g_autoptr(LtsProject) project = write_lesson("View=timeline\nClaims=inlined one\n");
  lts_project_run(project,
                  "ltoscope lesson --check mine | grep 'is not among what the step shows'\n"
                  "cat >>mine/lesson.ini <<'E'\n"
                  "Knob=partitions\n"
                  "[Two]\nText=See `two` and `one`.\nView=decisions\nTable=imports\n"
                  "Task=How large?\nFind=size one ?\nAnswer=1\n"
                  "[Three]\nText=Go.\nKnob=import-instr-limit\n"
                  "Task=Stop it.\nTune=not imported one\nAnswer=import-instr-limit=7\nE");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope lesson --check mine");
  lts_assert_contains(message,
                      "\nline 7, step 1: “inlined one” is not among what the step shows\n"
                      "line 8, step 1: the knob partitions changes nothing in this step\n"
                      "line 10, step 2: “two” is not among what the step shows\n"
                      "line 14, step 2: the step's text or its view gives the answer away\n"
                      "line 21, step 3: the answer “import-instr-limit=7” is wrong.");
}

static void test_tasks_are_answered_and_printed(void) {
  g_autoptr(LtsProject) project = write_lesson(
      "View=graph\nTask=Is `one` <inlined>?\nPredict=inlined one\nHint=Tiny.\nExplain=Because.\n"
      "[Two]\nText=Go.\nTask=Stop it.\nChange=not imported one\nAnswer=mended\n");
  lts_project_write(project, "mine/mended/one.c", "[[gnu::noinline]] int one(void) { return 1; }");
  lts_project_run(
      project, "ltoscope lesson mine >steps; grep -q 'Is one' steps\n"
               "sed -n '/Tiny\\|Because\\|why\\|Stop it/q1' steps\n"
               "ltoscope lesson mine --step 1 --hint | grep Tiny\n"
               "(ltoscope lesson mine --step 1 --answer no 2>&1 || :) | grep 'not what happens'\n"
               "ltoscope lesson mine --step 1 --answer ' Yes' | grep Because\n"
               "(ltoscope lesson mine --step 2 --answer done 2>&1 || :) | grep 'one is still imp'\n"
               "cp mine/mended/one.c $XDG_DATA_HOME/ltoscope/exercises/mine-*/\n"
               "ltoscope lesson mine --step 2 --answer done | grep Right\n"
               "ltoscope lesson mine --handout class.html\n"
               "grep -q '<code>one</code> &lt;inlined&gt;' class.html\n"
               "sed -n '/Tiny\\|Because\\|<svg\\|noinline/q1' class.html\n"
               "ltoscope lesson mine --check --handout own.html --with-answers\n"
               "for part in Tiny Because '<svg' '<ins>'; do grep -q $part own.html; done");
}

static gboolean asks(const char *step) {
  g_autoptr(LtsProject) project = write_lesson(step);
  g_autofree char *folder = g_build_filename(project->directory, "mine", NULL);
  g_autoptr(LtsLesson) lesson = lts_lesson_load(folder, NULL);
  return !lts_lesson_check_trust(lesson, NULL);
}

static void test_a_lesson_that_can_run_code_asks_first(void) {
  static const char *const risky[] = {"Compile=-fplugin=x.so",
                                      "Compile=-O2 -fpass-plugin=x.so",
                                      "Compile=@flags",
                                      "Compile=-Xclang -load",
                                      "Compile=--config=./x.cfg",
                                      "Compile=-Wp,-load,x.so",
                                      "Link=-B.",
                                      "Link=-fuse-ld=./ld",
                                      "Link=--ld-path=./ld",
                                      "Link=-Wl,--gc-sections,@x",
                                      "Link=-Wl,-mllvm,-load=x.so",
                                      "Claims=prints 1",
                                      "View=tune\nFilter=./bench {}"};
  for (gsize i = 0; i < G_N_ELEMENTS(risky); i++)
    g_assert_true(asks(risky[i]));
  g_assert_false(asks("Compile=-O3 -DN=2 -Wall -fwhole-program-vtables -fvisibility=hidden\n"
                      "Link=-lm -Wl,--gc-sections,--icf=safe -Wl,-mllvm,-inline-threshold=9"));

  g_autoptr(LtsProject) project = write_lesson("");
  lts_project_write(project, "mine/one.c",
                    "#include <stdio.h>\nint one(void) { return !!fopen(\"ran\", \"w\"); }");
  lts_project_run(project, "sed -i '1a Train=TRUE' mine/lesson.ini");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope lesson mine");
  lts_assert_contains(message, "pass --trust if you trust it\nIt runs its program");
  lts_project_run(project, "test ! -e $XDG_DATA_HOME/ltoscope/exercises\n"
                           "ltoscope lesson mine --trust; ltoscope lesson mine\n"
                           "test -e $XDG_DATA_HOME/ltoscope/exercises/mine-*/ran\n"
                           "echo >>mine/one.c; (ltoscope lesson mine 2>&1 || :) | grep -e --trust");
}

static void test_a_saved_step_has_the_state(void) {
  g_autoptr(LtsProject) project = write_lesson("");
  g_autofree char *folder = g_build_filename(project->directory, "mine", NULL);
  g_autoptr(LtsSourceSet) sources = lts_source_set_new();
  g_autoptr(GBytes) content = g_bytes_new_static("int main() {}", 13);
  lts_source_set_put(sources, "main.c", content);
  lts_source_set_put_flags(sources, "-DN=1", "-lm");
  g_autoptr(LtsSettings) settings = lts_settings_new();
  LtsStepDraft draft = {.text = "A \\n b",
                        .sources = sources,
                        .settings = settings,
                        .look = &(LtsLook){"graph"},
                        .claims = "ded main"};
  g_assert_null(lts_lesson_add_step(folder, &draft, NULL));
  lts_project_run(project, "test $(ls -A mine | wc -l) = 3");
  draft.claims = "live main";
  g_autoptr(LtsLesson) lesson = lts_lesson_add_step(folder, &draft, NULL);
  g_autoptr(LtsSourceSet) saved = lts_lesson_load_sources(lesson, 1, NULL);
  g_assert_true(lts_source_sets_are_equal(sources, saved));
  g_assert_cmpstr(lts_lesson_get_step(lesson, 1)->text, ==, draft.text);

  draft.task_kind = LTS_TASK_CHANGE;
  draft.task = "Add one.";
  draft.task_claims = "emitted more";
  g_assert_null(lts_lesson_add_step(folder, &draft, NULL));
  lts_source_set_put(sources, "more.c", content);
  g_autoptr(LtsLesson) longer = lts_lesson_add_step(folder, &draft, NULL);
  g_assert_null(lts_lesson_get_step(longer, 2)->edit);
  lts_project_run(project, "test -e mine/%s/more.c", lts_lesson_get_step(longer, 2)->task.answer);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/lesson/only-a-lesson-that-arranges-views-must-show-its-claims",
                  test_only_a_lesson_that_arranges_views_must_show_its_claims);
  g_test_add_func("/lesson/tasks-are-answered-and-printed", test_tasks_are_answered_and_printed);
  g_test_add_func("/lesson/a-lesson-that-can-run-code-asks-first",
                  test_a_lesson_that_can_run_code_asks_first);
  g_test_add_func("/lesson/a-saved-step-has-the-state", test_a_saved_step_has_the_state);
  g_test_add_func("/lesson/false-claim-fails-the-check", test_false_claim_fails_the_check);
  g_test_add_func("/lesson/mistakes-are-named", test_mistakes_are_named);
  g_test_add_func("/lesson/own-lesson-is-listed-and-keeps-the-students-work",
                  test_own_lesson_is_listed_and_keeps_the_students_work);
  return g_test_run();
}
