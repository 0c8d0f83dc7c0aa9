/* Faults, each caused for real. Earlier runs stay whole, nothing is left behind, and the next build
 * is right. The scripts' words are those of tests/support/faults.bash. */
#include "tests/support/mixer.h"
#include "tests/support/strict-script.h"

/* A program with one module that takes long enough to be caught in mid-work. Run 1 is at lto-O=0,
 * and `expected` is the program of a build at the defaults. */
static LtsProject *program;

#define FAULTS "source \"$G_TEST_SRCDIR\"/support/faults.bash\n"

/* Each script starts from run 1 alone, with an empty cache. */
static char *cause(const char *script) {
  return lts_project_read(program,
                          FAULTS "rm -rf \"$XDG_CACHE_HOME\"; cp first.ltoscope project.ltoscope\n"
                                 "%s\ncheck_runs; check_next_build expected",
                          script);
}

static void assert_statuses(const char *expected) {
  lts_project_assert_query(program, "SELECT group_concat(status) FROM runs", expected);
}

static void test_a_killed_build_is_a_failed_run(void) {
  g_autofree char *listing = cause("start ltoscope build; hold; ltoscope runs | grep -c running\n"
                                   "! ltoscope delete 2\n"
                                   "kill -KILL $victim; finish; ltoscope runs");
  lts_assert_contains(listing, "ended before it was done");
  assert_statuses("done,failed,done");
}

static void test_ctrl_c_stops_a_build_and_clears_up(void) {
  g_autofree char *status = cause("start ltoscope build -o out; hold; kill -INT $victim; finish\n"
                                  "check_leftovers; echo $status");
  g_assert_cmpstr(status, ==, "1");
  assert_statuses("done,failed,done");
}

static void test_a_killed_backend_or_worker_fails_the_run_by_name(void) {
  g_autofree char *log = cause("for target in backend worker; do\n"
                               "  start ltoscope build -j 1; hold; kill -KILL ${!target}; finish\n"
                               "  check_leftovers; echo $status $(grep -c 'slow.o' log)\ndone");
  g_assert_cmpstr(log, ==, "1 1\n1 1");
  assert_statuses("done,failed,failed,done");
}

static void test_inputs_rewritten_during_a_build_do_not_reach_it(void) {
  g_free(cause("mkdir -p saved; cp *.o saved; start ltoscope build -j 1 -o got; hold\n"
               "for file in *.o; do echo garbage >$file; done\n"
               "release; finish; cp saved/*.o .; cmp got expected"));
}

static void test_a_build_starts_over_if_its_cache_is_deleted(void) {
  g_free(cause("rm -f got; start ltoscope build -j 1 -o got; hold\n"
               "rm -r \"$XDG_CACHE_HOME\"; release; finish; cmp got expected"));
  assert_statuses("done,done,done");
}

static void test_two_builds_and_a_reader_share_a_workspace(void) {
  g_free(
      cause("start ltoscope build -o got; hold\n"
            "ltoscope build --set lto-O=0; ltoscope why main --quick; ltoscope delete 3\n"
            /* A reader that is slow to finish delays the end of the build, and no more. */
            "query BEGIN 'SELECT count(*) FROM inlines' \".shell kill -CONT $backend; sleep 2\"\n"
            "finish; cmp got expected"));
  assert_statuses("done,done,done");
}

static gboolean skip_without_mounts(void) {
  g_autofree char *works = lts_project_read(
      program,
      "mkdir -p disk; unshare -rm mount -t tmpfs none disk 2>/dev/null && echo yes || true");
  if (!*works)
    g_test_skip("this system does not let a user mount a small disk");
  return !*works;
}

/* `script` runs as `cause` runs one, with a small disk at `disk` that `fill KB` leaves that free.
 */
static char *cause_on_small_disk(const char *script) {
  g_autofree char *whole = g_strconcat(
      FAULTS "mount -t tmpfs -o size=16m none disk; ltoscope plan --trust >&2\n"
             "fill() { rm -f disk/filler; cat /dev/zero >disk/filler 2>/dev/null || true\n"
             "  truncate -s -$1K disk/filler; }\n",
      script, NULL);
  const char *refusal = NULL;
  g_autofree char *strict = lts_strict_script_new(whole, &refusal);
  g_assert_cmpstr(refusal, ==, NULL);
  lts_project_write(program, "script", strict);
  return cause("unshare -rm bash script; cp first.ltoscope project.ltoscope");
}

static void test_a_full_disk_under_the_workspace_loses_nothing(void) {
  if (skip_without_mounts())
    return;
  g_autofree char *log = cause_on_small_disk(
      "cp project.ltoscope *.o first-run expected disk; cd disk; ln -s . disk; mkdir tmp\n"
      "for free in 0 16 40; do\n"
      "  fill $free; ! ltoscope build 2>&1; check_runs\ndone\n"
      "rm filler; check_next_build expected");
  lts_assert_contains(log, "project.ltoscope: the disk is full");
}

static void test_a_full_disk_under_the_cache_loses_nothing(void) {
  if (skip_without_mounts())
    return;
  g_autofree char *log =
      cause_on_small_disk("export XDG_CACHE_HOME=$PWD/disk; ltoscope build --set lto-O=0 >&2\n"
                          "for free in 0 20 60; do\n"
                          "  fill $free; ! ltoscope build 2>&1; check_runs\ndone\n"
                          "rm disk/filler; check_next_build expected");
  lts_assert_contains(log, "No space left on device");
}

static void test_a_read_only_workspace_can_be_browsed(void) {
  if (skip_without_mounts())
    return;
  g_autofree char *log = cause_on_small_disk(
      "cp project.ltoscope *.o disk; w='-w disk/project.ltoscope'\n"
      "start ltoscope build $w; hold; kill -KILL $victim; finish; mount -o remount,ro disk\n"
      "ltoscope runs $w; ltoscope show $w; ltoscope why main $w\n"
      "! ltoscope build $w 2>&1");
  lts_assert_contains(log, "ended before it was done");
  lts_assert_contains(log, "main is a root");
  lts_assert_contains(log, "is read-only");
}

static void test_a_workspace_from_elsewhere_runs_nothing_without_consent(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "plugin.c",
                    "#include <stdio.h>\n"
                    "__attribute__((constructor)) static void mark(void) {\n"
                    "  fclose(fopen(MARK, \"w\"));\n}\n");
  lts_project_run(project,
                  "\"$G_TEST_SRCDIR\"/fixtures/causes/record; ltoscope build\n"
                  "clang -shared -fPIC -DMARK=\"\\\"$PWD/ran\\\"\" plugin.c -o plugin.so\n"
                  "\"$G_TEST_SRCDIR\"/fixtures/causes/record -Wl,--load-pass-plugin=./plugin.so\n"
                  "rm -f ran; sqlite3 project.ltoscope \"UPDATE recipes SET owner = 'other';"
                  " UPDATE run_rows SET recipe = (SELECT share FROM recipes WHERE current)\"");
  lts_project_run(project, "ltoscope runs; ltoscope show; ltoscope why rare; ltoscope compare 1 1\n"
                           "ltoscope flags; ltoscope export report page.html");
  static const char *const commands[] = {
      "build",
      "plan",
      "verify",
      "why rare --confirm",
      "why rare --assembly",
      "show --passes",
      "tune --sweep lto-O=1,2",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autofree char *message = lts_project_fail(project, 1, "ltoscope %s", commands[i]);
    lts_assert_contains(message, "pass --trust");
  }
  lts_project_run(project, "[[ ! -e ran ]]; ltoscope build --trust || true; [[ -e ran ]]");
}

static void test_kills_at_seeded_moments_harm_nothing(void) {
  lts_project_run(program, "LTOSCOPE_BUILD=$(dirname \"$(command -v ltoscope)\")/.."
                           " \"$G_TEST_SRCDIR\"/bench/kill-points 5");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LtsProject) project = program = lts_project_new();
  lts_project_run(
      program, FAULTS
      "for i in {1..60}; do\n"
      "  echo \"int f$i(int *a, int n) { for (int i = 0; i < n; i++) a[i] *= $i; return n; }\"\n"
      "done >slow.c; echo 'int f1(int *, int); int main(int n) { return f1(&n, 1); }' >main.c\n"
      "clang -w -O2 -flto=thin -c slow.c main.c\n"
      "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld -rdynamic slow.o main.o\n"
      "ltoscope build --set lto-O=0; dump_run 1 >first-run; cp project.ltoscope first.ltoscope\n"
      "ltoscope build -o expected");
  g_test_add_func("/faults/a-killed-build-is-a-failed-run", test_a_killed_build_is_a_failed_run);
  g_test_add_func("/faults/ctrl-c-stops-a-build-and-clears-up",
                  test_ctrl_c_stops_a_build_and_clears_up);
  g_test_add_func("/faults/a-killed-backend-or-worker-fails-the-run-by-name",
                  test_a_killed_backend_or_worker_fails_the_run_by_name);
  g_test_add_func("/faults/inputs-rewritten-during-a-build-do-not-reach-it",
                  test_inputs_rewritten_during_a_build_do_not_reach_it);
  g_test_add_func("/faults/a-build-starts-over-if-its-cache-is-deleted",
                  test_a_build_starts_over_if_its_cache_is_deleted);
  g_test_add_func("/faults/two-builds-and-a-reader-share-a-workspace",
                  test_two_builds_and_a_reader_share_a_workspace);
  g_test_add_func("/faults/a-full-disk-under-the-workspace-loses-nothing",
                  test_a_full_disk_under_the_workspace_loses_nothing);
  g_test_add_func("/faults/a-full-disk-under-the-cache-loses-nothing",
                  test_a_full_disk_under_the_cache_loses_nothing);
  g_test_add_func("/faults/a-read-only-workspace-can-be-browsed",
                  test_a_read_only_workspace_can_be_browsed);
  g_test_add_func("/faults/a-workspace-from-elsewhere-runs-nothing-without-consent",
                  test_a_workspace_from_elsewhere_runs_nothing_without_consent);
  g_test_add_func("/faults/kills-at-seeded-moments-harm-nothing",
                  test_kills_at_seeded_moments_harm_nothing);
  return g_test_run();
}
