/* What whole-program knowledge bought. */
#include "tests/support/mixer.h"

static LtsProject *program;

enum {
  THIN = 1,
  FULL,
  PARTITIONED,
  NONE,
  SHARED,
};

/* `expected` is the boundary, or "gained". */
static void assert_gain(int run, const char *symbol, const char *kind, const char *expected) {
  lts_project_run(program, "ltoscope why --json --assembly --limit 0 --run %d %s >answer", run,
                  symbol);
  g_autofree char *query =
      g_strdup_printf("(SELECT coalesce(value ->> 'boundary', 'gained')"
                      " FROM json_each(j, '$.gains') WHERE value ->> 'kind' = '%s')",
                      kind);
  lts_assert_json(program, "answer", query, expected);
}

static void test_what_nothing_reaches_is_removed(void) {
  assert_gain(THIN, "unreached", "removed", "gained");
  lts_assert_json(program, "answer",
                  "j ->> '$.assembly.before' LIKE '%ret%', j ->> '$.assembly.after'", "1|");
}

static void test_an_internal_function_changes_its_convention_and_arguments(void) {
  assert_gain(THIN, "private_work", "convention", "gained");
  assert_gain(THIN, "private_work", "arguments", "gained");
  lts_assert_json(
      program, "answer",
      "j ->> '$.assembly.before' LIKE '%(%rsi)%', j ->> '$.assembly.after' LIKE '%(%rsi)%'", "1|0");
}

static void test_merging_takes_away_the_boundary_between_backends(void) {
  assert_gain(THIN, "shared_work", "convention", "another backend");
  assert_gain(FULL, "shared_work", "convention", "gained");
  assert_gain(PARTITIONED, "shared_work", "internalized", "gained");
  assert_gain(NONE, "shared_work", "convention", "mode none");
}

static void test_other_boundaries_are_named(void) {
  assert_gain(FULL, "callback", "convention", "address taken");
  assert_gain(FULL, "main", "convention", "native code");
  assert_gain(SHARED, "private_work", "convention", "exported");
  assert_gain(THIN, "latest", "constant", "written");
}

static void test_a_variable_that_is_only_read_becomes_its_value(void) {
  for (int run = THIN; run <= PARTITIONED; run++) {
    assert_gain(run, "factor", "constant", "gained");
    lts_assert_json(
        program, "answer",
        "j ->> '$.assembly.before' LIKE '%factor%', j ->> '$.assembly.after' LIKE '%1234%'", "1|1");
  }
  assert_gain(NONE, "factor", "constant", "mode none");
}

static void test_a_thread_local_access_gets_cheaper(void) {
  g_autofree char *text = lts_project_read(program, "ltoscope why --assembly --run 1 counter");
  lts_assert_contains(text, "In count the access goes from initial-exec to local-exec");
  assert_gain(SHARED, "counter", "tls", "exported");
}

static void test_show_counts_the_gains_and_the_partitions(void) {
  lts_project_run(program, "ltoscope show --json 1 >thin; ltoscope show --json 3 >parts");
  lts_assert_json(program, "thin",
                  "j ->> '$.gains.dead', j ->> '$.gains.constant', j ->> '$.gains.thread_local'",
                  "1|1|1");
  lts_assert_json(program, "parts", "j ->> '$.partitions[0].modules'", "[\"main.o\",\"work.o\"]");
}

static void write_program(void) {
  lts_project_write(
      program, "work.c",
      "#define KEEP __attribute__((noinline))\n"
      "int factor = 1234, latest;\n_Thread_local int counter;\nint (*volatile hook)(int);\n"
      "int unreached(int x) { return x + 1; }\n"
      "KEEP int private_work(int unused, const int *x) { return *x * *x; }\n"
      "KEEP int callback(int x) { return x * x; }\n"
      "KEEP int shared_work(int x) {\n"
      "  hook = callback;\n  latest = x;\n  return private_work(0, &x) + counter;\n}\n");
  lts_project_write(
      program, "main.c",
      "extern int factor, latest, (*volatile hook)(int);\nextern _Thread_local int counter;\n"
      "int shared_work(int x);\n"
      "__attribute__((noinline)) int count(int x) { return counter += x; }\n"
      "int main(int n, char **v) { return shared_work(count(n) * factor) + hook(latest); }\n");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LtsProject) project = program = lts_project_new();
  write_program();
  lts_project_run(
      program, "clang -O2 -flto=thin -c main.c work.c\n"
               "link='ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld main.o work.o'\n"
               "$link; ltoscope build; ltoscope build --mode full\n"
               "ltoscope build --mode partitioned --set partitions=1; ltoscope build --mode none\n"
               "clang -O2 -fPIC -flto=thin -c main.c work.c\n"
               "$link -shared; ltoscope build");
  g_test_add_func("/gains/what-nothing-reaches-is-removed", test_what_nothing_reaches_is_removed);
  g_test_add_func("/gains/an-internal-function-changes-its-convention-and-arguments",
                  test_an_internal_function_changes_its_convention_and_arguments);
  g_test_add_func("/gains/merging-takes-away-the-boundary-between-backends",
                  test_merging_takes_away_the_boundary_between_backends);
  g_test_add_func("/gains/other-boundaries-are-named", test_other_boundaries_are_named);
  g_test_add_func("/gains/a-variable-that-is-only-read-becomes-its-value",
                  test_a_variable_that_is_only_read_becomes_its_value);
  g_test_add_func("/gains/a-thread-local-access-gets-cheaper",
                  test_a_thread_local_access_gets_cheaper);
  g_test_add_func("/gains/show-counts-the-gains-and-the-partitions",
                  test_show_counts_the_gains_and_the_partitions);
  return g_test_run();
}
