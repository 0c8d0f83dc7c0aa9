#include "tests/support/mixer.h"

/* churn() calls digest(), which only a hot call imports. EDITED changes churn()'s control flow and
 * a constant of steady(), adds fresh() and removes old(). */
static const char main_source[] =
    "unsigned digest(unsigned x);\n"
    "volatile unsigned sink;\n"
    "static unsigned small(unsigned x) { return x % 40; }\n"
    "__attribute__((noinline)) static void steady(void) { sink = 1 + EDITED; }\n"
    "#if EDITED\n"
    "void fresh(void) { sink = 3; }\n"
    "#else\n"
    "void old(void) { sink = 4; }\n"
    "#endif\n"
    "__attribute__((noinline)) void churn(unsigned rounds) {\n"
    "  for (unsigned i = 0; i < rounds; i++)\n"
    "#if EDITED\n"
    "    if (sink != 7)\n"
    "#endif\n"
    "      sink = digest(i);\n"
    "}\n"
    "int main(void) {\n"
    "  steady();\n"
    "  for (unsigned turn = 0; turn < 5000; turn++)\n"
    "    churn(small(turn));\n"
    "}\n";
static const char digest_source[] = "#define A x ^= x >> 7, x *= 31, x ^= x >> 9, x *= 37\n"
                                    "#define B A, A, A, A, A\n"
                                    "unsigned digest(unsigned x) { return B, B, B, B; }\n";

static LtsProject *write_program(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "src/main.c", main_source);
  lts_project_write(project, "src/digest.c", digest_source);
  return project;
}

static void assert_hot_and_true(const LtsProject *project, const char *flags) {
  lts_project_run(project,
                  "clang -O2 -flto=thin -DEDITED=0 %s -c src/*.c\n"
                  "ltoscope record -- clang -O2 -flto=thin %s -fuse-ld=lld main.o digest.o\n"
                  "ltoscope build && ltoscope verify",
                  flags, flags);
  lts_project_assert_query(project, "SELECT hotness FROM edges WHERE target = 'digest'", "hot");
  lts_project_assert_query(project, "SELECT imported FROM imports WHERE symbol = 'digest'", "1");
}

static void assert_names(const LtsProject *project, const char *state, const char *expected) {
  g_autofree char *query =
      g_strdup_printf("(SELECT group_concat(value ->> 'name') FROM json_each(j, '$.%s'))", state);
  lts_assert_json(project, "health.json", query, expected);
}

static void test_edit_marks_one_function_stale(gconstpointer kind) {
  g_autoptr(LtsProject) project = write_program();
  lts_project_run(project,
                  "clang -O2 -DEDITED=0 -fuse-ld=lld -f%s-generate src/*.c -o counting\n"
                  "LLVM_PROFILE_FILE=raw ./counting && llvm-profdata merge raw -o 'a b.profdata'",
                  (const char *)kind);
  g_autofree char *use = g_strdup_printf("-f%s-use='a b.profdata'", (const char *)kind);
  assert_hot_and_true(project, use);
  lts_project_run(project,
                  "clang -O2 -flto=thin -DEDITED=1 %s -w -c src/main.c\n"
                  "ltoscope profile 'a b.profdata' --json --run 1 >before.json\n"
                  "ltoscope profile 'a b.profdata' --json >health.json",
                  use);
  lts_assert_json(project, "before.json", "(j -> '$.stale') || (j -> '$.new') || (j -> '$.gone')",
                  "[][][]");
  assert_names(project, "stale", "churn");
  assert_names(project, "new", "fresh");
  assert_names(project, "gone", "old");
  assert_names(project, "matched", "digest,main,steady");
  g_autofree char *text = lts_project_read(project, "ltoscope profile 'a b.profdata'");
  lts_assert_contains(text, "churn → digest, was hot");
  lts_assert_contains(text, "digest into main.o: 121 instructions, against a threshold of 100");
  lts_assert_contains(text, "Matched means only");
}

static void test_samples_make_calls_hot(void) {
  g_autoptr(LtsProject) project = write_program();
  lts_project_write(project, "samples",
                    "churn:300000:5000\n 1: 100000\n 5: 100000 digest:100000\n"
                    "main:15000:1\n 1: 1\n 2: 5000\n 3: 5000 churn:5000\n");
  assert_hot_and_true(project, "-gline-tables-only -fprofile-sample-use=samples");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope profile samples");
  lts_assert_contains(message, "samples is a sample profile");
}

static void test_wrong_files_are_named(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_write(project, "other", "main\n7\n1\n3\n");
  static const char *const cases[][2] = {
      {"other", "no module was compiled with other"},
      {"main.o", "main.o is not a profile"},
      {"missing", "missing: No such file"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *message = lts_project_fail(project, 1, "ltoscope profile %s", cases[i][0]);
    lts_assert_contains(message, cases[i][1]);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/profile/edit-marks-one-function-stale/front-end", "profile-instr",
                       test_edit_marks_one_function_stale);
  g_test_add_data_func("/profile/edit-marks-one-function-stale/ir", "profile",
                       test_edit_marks_one_function_stale);
  g_test_add_func("/profile/samples-make-calls-hot", test_samples_make_calls_hot);
  g_test_add_func("/profile/wrong-files-are-named", test_wrong_files_are_named);
  return g_test_run();
}
