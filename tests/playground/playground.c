/* No edit of a playground is lost, and what the tools say finds its line. */
#include "core/playground/playground.h"

#include "core/playground/diagnostics.h"
#include "tests/support/project.h"

/* `files` are names and their texts. */
static LtsSourceSet *make_set(const char *flags, const char *const *files) {
  LtsSourceSet *set = lts_source_set_new();
  lts_source_set_put_flags(set, flags, NULL);
  for (; *files; files += 2) {
    g_autoptr(GBytes) content = g_bytes_new_static(files[1], strlen(files[1]));
    lts_source_set_put(set, files[0], content);
  }
  return set;
}

#define SET(flags, ...) make_set(flags, (const char *[]){__VA_ARGS__, NULL})

static void assert_folder(const LtsProject *project, const char *folder, const char *expected) {
  g_autofree char *found = lts_project_read(
      project, "cd %s; echo $(grep -H . *.c) $(grep -hs '^Compile=.' playground.ini || true)",
      folder);
  g_assert_cmpstr(found, ==, expected);
}

static void test_a_step_keeps_edits_and_reset_sets_them_aside(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  const char *folder = project->directory;
  g_autoptr(LtsSourceSet) first = SET("-O1", "a.c", "1", "b.c", "1", "c.c", "1", "d.c", "1");
  g_autoptr(LtsSourceSet) second = SET("-O3", "a.c", "2", "b.c", "2", "c.c", "2", "e.c", "2");
  g_assert_true(lts_playground_move_to(folder, first, NULL));
  lts_project_run(project, "echo mine >a.c; rm b.c; echo new >f.c");
  g_assert_true(lts_playground_move_to(folder, second, NULL));
  assert_folder(project, ".", "a.c:mine c.c:2 e.c:2 f.c:new Compile=-O3");

  g_autofree char *place = NULL;
  g_assert_true(lts_playground_reset(folder, &place, NULL));
  assert_folder(project, ".", "a.c:2 b.c:2 c.c:2 e.c:2 Compile=-O3");
  assert_folder(project, place, "a.c:mine c.c:2 e.c:2 f.c:new Compile=-O3");
}

static void test_saving_keeps_what_another_editor_wrote(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_setenv("XDG_DATA_HOME", project->root, TRUE);
  g_autoptr(LtsSourceSet) base = SET("", "a.c", "1", "b.c", "1");
  g_autoptr(LtsSourceSet) edited = SET("", "a.c", "mine", "b.c", "1");
  g_autofree char *place = NULL;
  lts_project_run(project, "printf 1 >a.c; echo theirs >b.c");
  g_autoptr(LtsSourceSet) merged =
      lts_playground_save(project->directory, base, edited, &place, NULL);
  assert_folder(project, ".", "a.c:mine b.c:theirs");
  g_assert_false(lts_source_sets_agree(merged, base, "b.c"));
  g_assert_null(place);

  lts_project_run(project, "echo theirs >a.c");
  lts_source_set_free(lts_playground_save(project->directory, base, edited, &place, NULL));
  assert_folder(project, ".", "a.c:mine b.c:theirs");
  assert_folder(project, place, "a.c:theirs b.c:theirs");

  g_autofree char *gone = lts_project_dup_path(project, "gone");
  g_autoptr(GError) error = NULL;
  g_assert_null(lts_playground_save(gone, base, edited, &place, &error));
  lts_assert_contains(error->message, "/ltoscope/unsaved/gone-");
  g_autofree char *refuge = g_strconcat(g_get_user_data_dir(), "/ltoscope/unsaved/gone-*", NULL);
  assert_folder(project, refuge, "a.c:mine b.c:1");
}

static void test_messages_find_their_lines(void) {
  g_autoptr(GPtrArray) found = lts_diagnostics_new();
  lts_diagnostics_parse(found,
                        "In file included from main.c:1:\n"
                        "./a b.h:2:7: warning: unused\n"
                        "    2 | puts(\"x.c:1:1: error: no\");\n"
                        "./a b.h:2:7: warning: unused\n"
                        "/usr/include/vector:90:3: error: no match\n"
                        "/usr/include/vector:12:1: note: in instantiation\n"
                        "main.cpp:8:5: note: requested here\n"
                        "main.cpp:20:5: note: and here\n"
                        "clang: error: unknown argument: '-x: y'\n"
                        "ld.lld: error: undefined symbol: q\n"
                        ">>> referenced by main.c:4 (/home/main.c:4)\n"
                        "clang: error: linker command failed with exit code 1\n",
                        "/home");
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < found->len; i++) {
    const LtsDiagnostic *one = found->pdata[i];
    g_string_append_printf(text, "%d|%s|%u|%u|%s\n", one->is_error, one->file ? one->file : "",
                           one->line, one->column, one->message);
  }
  g_assert_cmpstr(text->str, ==,
                  "0|a b.h|2|7|unused\n1|main.cpp|8|5|no match\n1||0|0|unknown argument: '-x: y'\n"
                  "1|main.c|4|0|undefined symbol: q\n");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/playground/a-step-keeps-edits-and-reset-sets-them-aside",
                  test_a_step_keeps_edits_and_reset_sets_them_aside);
  g_test_add_func("/playground/saving-keeps-what-another-editor-wrote",
                  test_saving_keeps_what_another_editor_wrote);
  g_test_add_func("/playground/messages-find-their-lines", test_messages_find_their_lines);
  return g_test_run();
}
