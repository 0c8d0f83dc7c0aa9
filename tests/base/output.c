/* No file is lost to an output. */
#include "tests/support/mixer.h"

static void test_no_output_replaces_a_workspace_or_an_input(void) {
  static const char *const cases[][2] = {
      {"project.ltoscope", "is a workspace"},
      {"renamed", "is a workspace"},
      {"to-renamed", "is a workspace"},
      {"renamed-journal", "journal"},
      {"to-journal", "journal"},
      {"step.o", "input of the link"},
      {"hard", "input of the link"},
      {"libextra.a", "input of the link"},
  };
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "llvm-ar rc libextra.a spare.o\n"
                           "ltoscope record -- sh link -L. -lextra; ltoscope build\n"
                           "cp project.ltoscope renamed; ln -s renamed to-renamed; ln step.o hard\n"
                           "ln -s project.ltoscope-wal to-journal\n"
                           "sha1sum renamed step.o libextra.a >sums");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    for (const char *const *command = (const char *[]){"build -o", "export trace", NULL}; *command;
         command++) {
      g_autofree char *message =
          lts_project_fail(project, 2, "ltoscope %s %s", *command, cases[i][0]);
      lts_assert_contains(message, cases[i][0]);
      lts_assert_contains(message, cases[i][1]);
    }
  lts_project_run(project, "sha1sum -c sums; ltoscope runs; test ! -e renamed-journal");
}

static void test_links_pipes_and_modes_are_kept(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "mkdir far; ln -s far/new link-to-new; ltoscope build -o link-to-new\n"
                           "test -L link-to-new; far/new\n"
                           "ltoscope export trace private; chmod 600 private\n"
                           "ltoscope export trace private; test $(stat -c %%a private) = 600\n"
                           "ltoscope export trace /dev/stdout | cmp - private\n"
                           "mkfifo pipe; cat pipe >piped & ltoscope export trace pipe; wait $!\n"
                           "cmp piped private; test -p pipe\n"
                           "ltoscope export trace $(printf %%0255d 0)\n"
                           "ltoscope build -o /dev/null; test -c /dev/null");
}

/* A limit on the size of files fails a write as a full disk does. */
static void test_a_failed_write_leaves_what_was_there(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build; mkdir out; echo old >out/page.html\n"
                           "ltoscope export objects out/objects; cp -r out before\n"
                           "ltoscope build --set lto-O=0");
  for (const char *const *words =
           (const char *[]){"report out/page.html", "objects out/objects", "objects out/new", NULL};
       *words; words++) {
    g_autofree char *message =
        lts_project_fail(project, 1, "trap '' XFSZ; ulimit -f 1; ltoscope export %s", *words);
    lts_assert_contains(message, strchr(*words, ' ') + 1);
    lts_assert_contains(message, "File too large");
    lts_project_run(project, "diff -r before out");
  }
  lts_project_run(project, "rm -r \"$XDG_CACHE_HOME\"; ! ltoscope export plans out/plans\n"
                           "diff -r before out");
}

static void test_a_folder_holds_one_run_and_keeps_the_users_files(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project,
                  "ltoscope build; ltoscope export objects out; echo mine >out/notes.o\n"
                  "ltoscope build --mode full; ltoscope export objects out\n"
                  "ltoscope export objects fresh; cp out/notes.o fresh; diff -r out fresh\n"
                  "echo mine >out/7-mine.o; cp -r out before");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope export objects out --run 1");
  lts_assert_contains(message, "out/7-mine.o");
  lts_project_run(project, "diff -r before out");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/output/no-output-replaces-a-workspace-or-an-input",
                  test_no_output_replaces_a_workspace_or_an_input);
  g_test_add_func("/output/links-pipes-and-modes-are-kept", test_links_pipes_and_modes_are_kept);
  g_test_add_func("/output/a-failed-write-leaves-what-was-there",
                  test_a_failed_write_leaves_what_was_there);
  g_test_add_func("/output/a-folder-holds-one-run-and-keeps-the-users-files",
                  test_a_folder_holds_one_run_and_keeps_the_users_files);
  return g_test_run();
}
