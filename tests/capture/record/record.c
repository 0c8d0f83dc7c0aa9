#include "core/capture/recording.h"
#include "tests/support/project.h"

#define LINK "clang -O2 -flto=thin -fuse-ld=lld "

static LtsProject *new_project(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "main.c", "int f(void); int main(void) { return f(); }");
  lts_project_write(project, "f.c", "int f(void) { return 0; }");
  lts_project_write(project, "Makefile",
                    "CC = clang\nCFLAGS = -O2 -flto=thin\n"
                    "all: one two\n"
                    "one two: main.o f.o\n\t" LINK "$^ -o $@\n");
  return project;
}

static LtsProject *new_compiled_project(void) {
  LtsProject *project = new_project();
  lts_project_run(project, "clang -O2 -flto=thin -c main.c f.c");
  return project;
}

static const char *get_text(JsonNode *root, const char *name) {
  return json_object_get_string_member(json_node_get_object(root), name);
}

static JsonObject *find_input(JsonNode *root, const char *suffix) {
  JsonArray *inputs = json_object_get_array_member(json_node_get_object(root), "inputs");
  for (guint i = 0; i < json_array_get_length(inputs); i++) {
    JsonObject *input = json_array_get_object_element(inputs, i);
    if (g_str_has_suffix(json_object_get_string_member(input, "path"), suffix))
      return input;
  }
  g_error("no input ends with %s", suffix);
}

static void assert_recorded(const LtsProject *project, const char *arguments, const char *name) {
  g_autofree char *report = lts_project_read(project, "ltoscope record %s", arguments);
  g_autofree char *expected = g_strdup_printf("Recorded the link of %s (", name);
  lts_assert_contains(report, expected);
}

static void assert_refused(const LtsProject *project, const char *arguments, const char *part) {
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope record %s", arguments);
  lts_assert_contains(message, part);
}

static void test_it_shows_each_inputs_kind_and_the_settings(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  g_autoptr(JsonNode) root = lts_project_read_json(
      project, "llvm-ar qc libf.a f.o; clang -c -xc /dev/null -o native.o;"
               "ltoscope record --json -- " LINK
               "main.o native.o -L. -lf -Wl,-mllvm,-inline-threshold=9 -o app; ./app");
  const char *kinds[][2] = {{"main.o", "bitcode"},
                            {"native.o", "native"},
                            {"libf.a", "archive"},
                            {"libc.so.6", "shared"},
                            {"libc.so", "other"}};
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    g_assert_cmpstr(json_object_get_string_member(find_input(root, kinds[i][0]), "kind"), ==,
                    kinds[i][1]);
  g_assert_cmpstr(get_text(root, "settings"), ==, "inline-threshold=9 lto-O=2");
  g_assert_null(get_text(root, "caveat"));
  lts_project_assert_query(project, "SELECT count(*) FROM runs", "0");
}

static void test_it_prints_totals_unless_asked_for_every_input(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  lts_project_run(project, "for n in {1..30}; do cp f.o f$n.o; llvm-ar qc $n.a f$n.o; done\n"
                           "ltoscope record -- " LINK "main.o *.a >brief 2>&1\n"
                           "test $(wc -l <brief) -le 15; head -1 brief | grep Recorded\n"
                           "ltoscope record --verbose -- " LINK "main.o *.a | grep -w 30.a");
}

static void test_another_program_in_a_workspace_is_announced(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(project,
                  "ltoscope record --target one -- make 2>first\n"
                  "ltoscope record --target one -- make 2>>first\n"
                  "test -z \"$(grep replaces first || :)\"\n"
                  "ltoscope record --target two --json -- make 2>said | grep 'replaced.*/one'\n"
                  "grep 'replaces the link of another program, .*/one' said");
}

static void test_a_linker_that_cannot_read_the_bitcode_is_named(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  lts_project_run(project,
                  "echo 'int g(int *p) { return *p; }' | clang -O2 -flto=thin -xc -c - -o g.o");
  assert_refused(project, "-- " LINK "--ld-path=ld.lld-19 g.o main.o f.o",
                 "older than the LLVM 22");
  assert_refused(project, "-- clang -fuse-ld=gold main.o f.o", "was given no plugin");
}

static void test_merged_fat_objects_are_not_called_damaged(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(project, "clang -O2 -flto=thin -ffat-lto-objects -fPIC -c main.c f.c\n"
                           "ld.bfd -r main.o f.o -o both.o; llvm-ar qc both.a both.o");
  assert_refused(project, "-- " LINK "-ffat-lto-objects both.o", "several bitcode files");
  assert_refused(project, "-- " LINK "-ffat-lto-objects both.a", "several bitcode files");
}

static void test_skip_link_spares_a_lone_link(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  lts_project_write(project, "link", LINK "main.o f.o -o app\n");
  assert_recorded(project, "--skip-link -- $(cat link)", "app");
  assert_recorded(project, "--skip-link -- sh link", "app");
  assert_recorded(project, "--skip-link -- $(cat link) -o /dev/null", "/dev/null");
  lts_project_run(project, "test ! -e app");
}

static void test_skip_link_spares_only_the_named_target(void) {
  g_autoptr(LtsProject) project = new_project();
  assert_recorded(project, "--skip-link --target one -- make", "one");
  lts_project_run(project, "test ! -e one; ./two");
  assert_recorded(project, "--skip-link -- make", "one");
  lts_project_run(project, "./one");
}

static void test_skip_link_never_leaves_a_stale_program_that_seems_fresh(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  lts_project_write(project, "build.ninja",
                    "rule link\n  command = " LINK "$in -o $out\nbuild app: link main.o f.o\n");
  lts_project_run(project, "ninja; sed -i 's/-O2/-O2 -Wl,--defsym=fresh=1/' build.ninja");
  assert_recorded(project, "--skip-link --target app -- ninja", "app");
  lts_project_run(project, "ninja; llvm-nm app | grep fresh");
}

static void test_one_of_several_links_is_chosen_after_the_build(void) {
  g_autoptr(LtsProject) project = new_project();
  assert_refused(project, "--skip-link -- sh -c 'make; :'", "--target and one of:\n  one\n  two");
  lts_project_run(project, "test ! -e project.ltoscope");
  assert_refused(project, "--target three -- sh -c 'make; :'",
                 "no LTO link for “three”. Its LTO links are:\n  one\n  two");
  assert_recorded(project, "--target two -- sh -c 'make; :'", "two");
  lts_project_assert_query(project, "SELECT compile_level FROM recipes", "2");
}

static void test_a_targets_path_is_taken_as_it_is_typed(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(
      project,
      "make; ln -s project ../linked; cd ../linked; mkdir sub; cd sub;"
      "ltoscope record --target \"$PWD/../two\" -- make -C .. | grep 'link of .*/project/two '");
  assert_recorded(project, "--target one:executable -- make", "one");
}

static void test_probes_and_other_links_run_untouched(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  lts_project_write(project, "configure",
                    LINK "main.o f.o -o conftest; ./conftest\n" LINK "main.o -o check && exit 1\n"
                         "clang main.c f.c -o tool; ./tool\n"
                         "ld.lld --version; ld -v; ld -rpath || true\n" LINK "main.o f.o -o app\n");
  assert_recorded(project, "--skip-link -- bash -e configure", "app");
}

static void test_a_linker_is_found_however_it_is_named(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  lts_project_run(project, "mkdir b; ln -s $(which ld.lld) b/ld; printf '#!/bin/sh\\nexec ld.lld "
                           "\"$@\"' >wrapper; chmod +x wrapper");
  const char *ways[] = {"-fuse-ld=lld-22", "-Bb", "--ld-path=./wrapper",
                        "-fuse-ld=$(which ld.lld)"};
  for (gsize i = 0; i < G_N_ELEMENTS(ways); i++) {
    g_autoptr(JsonNode) root = lts_project_read_json(
        project, "ltoscope record --json --skip-link -- clang -flto=thin %s main.o f.o", ways[i]);
    lts_assert_contains(get_text(root, "linker_version"), "LLD 22");
  }
}

static void test_another_linker_is_reported(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  const char *linkers[][2] = {{"-fuse-ld=bfd", "“GNU ld"},
                              {"-fuse-ld=gold", "“GNU gold"},
                              {"--ld-path=ld.lld-19", "LLD 19"}};
  for (gsize i = 0; i < G_N_ELEMENTS(linkers); i++) {
    g_autofree char *note = lts_project_read(
        project,
        "ltoscope record --skip-link -- clang -O2 -flto=thin %s main.o f.o 2>&1 >/dev/null",
        linkers[i][0]);
    lts_assert_contains(note, linkers[i][1]);
    lts_assert_contains(note, "and ltoscope with lld 22");
    lts_project_run(project, "ltoscope build -o app; ./app");
  }
}

static void test_the_users_own_preload_stays(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  lts_project_write(project, "link",
                    "grep -q libresolv /proc/self/maps &&" LINK "main.o f.o -o app");
  lts_project_run(
      project,
      "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=libresolv.so.2 ltoscope record -- sh link");
}

static void test_it_works_from_folders_with_awkward_names(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  lts_project_run(project, "home=\"$PWD/a b:$(printf %%0120d 0)\"; mkdir -p \"$home/app\"; touch "
                           "\"$home/ltoscope-uninstalled\";"
                           "cp $(which ltoscope){,-preload.so,-stage.so} \"$home/app\";"
                           "XDG_CACHE_HOME=$home \"$home/app/ltoscope\" record --skip-link -- " LINK
                           "main.o f.o");
}

static void test_bitcode_that_only_a_script_names_is_found(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  lts_project_write(project, "objects.ld", "INPUT(main.o f.o)");
  assert_recorded(project, "-- " LINK "objects.ld -o app", "app");
}

static void test_loose_files_are_recorded_as_a_program(void) {
  g_autoptr(LtsProject) project = new_project();
  lts_project_run(
      project, "clang -O2 -flto=thin -c main.c -o main.bc; clang -O2 -flto=thin -c f.c -o ./-f.o");
  g_autofree char *first = lts_project_dup_path(project, "main.bc");
  g_autofree char *second = lts_project_dup_path(project, "-f.o");
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) links =
      lts_record_files((const char *[]){first, second, NULL}, cache, NULL, &error);
  g_assert_no_error(error);
  g_autoptr(LtsRecording) recording = lts_recording_new(links->pdata[0], cache, NULL, &error);
  g_assert_no_error(error);
  g_assert_cmpuint(recording->snapshot->files->len, ==, 2);
  g_assert_cmpstr(((LtsLinkedFile *)recording->snapshot->files->pdata[0])->name, ==, "main.bc");
  lts_project_run(project, "test ! -e a.out");
}

static void test_an_interrupted_recording_leaves_nothing(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  lts_project_write(project, "build",
                    LINK "main.o f.o; echo $$ >pid; kill -TERM $PPID; exec sleep 100");
  assert_refused(project, "-- sh build", "ancelled");
  lts_project_run(project, "test ! -e project.ltoscope -a ! -e /proc/$(cat pid); test -z \"$(ls "
                           "\"$XDG_CACHE_HOME\"/ltoscope/scratch)\"");
}

static void test_a_failed_build_records_nothing(void) {
  g_autoptr(LtsProject) project = new_compiled_project();
  assert_refused(project, "-- clang -flto=thin -c missing.c", "missing.c");
  assert_refused(project, "-- no-such-command", "no-such-command");
  assert_refused(project, "-- clang -c main.c", "only compiles");
  lts_project_run(project, "test ! -e project.ltoscope");
}

static void test_wrong_usage_runs_nothing(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  const char *mistakes[] = {"", "--", "make", "--from . -- touch ran"};
  for (gsize i = 0; i < G_N_ELEMENTS(mistakes); i++)
    g_free(lts_project_fail(project, 2, "ltoscope record %s", mistakes[i]));
  lts_project_write(project, "notes.txt", "Not a workspace.");
  assert_refused(project, "-w notes.txt -- touch ran", "notes.txt");
  assert_refused(project, "-w absent/w -- touch ran", "absent/w");
  lts_project_run(project, "test ! -e ran");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/record/it-shows-each-inputs-kind-and-the-settings",
                  test_it_shows_each_inputs_kind_and_the_settings);
  g_test_add_func("/record/skip-link-spares-a-lone-link", test_skip_link_spares_a_lone_link);
  g_test_add_func("/record/skip-link-spares-only-the-named-target",
                  test_skip_link_spares_only_the_named_target);
  g_test_add_func("/record/skip-link-never-leaves-a-stale-program-that-seems-fresh",
                  test_skip_link_never_leaves_a_stale_program_that_seems_fresh);
  g_test_add_func("/record/one-of-several-links-is-chosen-after-the-build",
                  test_one_of_several_links_is_chosen_after_the_build);
  g_test_add_func("/record/a-targets-path-is-taken-as-it-is-typed",
                  test_a_targets_path_is_taken_as_it_is_typed);
  g_test_add_func("/record/probes-and-other-links-run-untouched",
                  test_probes_and_other_links_run_untouched);
  g_test_add_func("/record/a-linker-is-found-however-it-is-named",
                  test_a_linker_is_found_however_it_is_named);
  g_test_add_func("/record/another-linker-is-reported", test_another_linker_is_reported);
  g_test_add_func("/record/the-users-own-preload-stays", test_the_users_own_preload_stays);
  g_test_add_func("/record/it-works-from-folders-with-awkward-names",
                  test_it_works_from_folders_with_awkward_names);
  g_test_add_func("/record/bitcode-that-only-a-script-names-is-found",
                  test_bitcode_that_only_a_script_names_is_found);
  g_test_add_func("/record/loose-files-are-recorded-as-a-program",
                  test_loose_files_are_recorded_as_a_program);
  g_test_add_func("/record/an-interrupted-recording-leaves-nothing",
                  test_an_interrupted_recording_leaves_nothing);
  g_test_add_func("/record/a-failed-build-records-nothing", test_a_failed_build_records_nothing);
  g_test_add_func("/record/wrong-usage-runs-nothing", test_wrong_usage_runs_nothing);
  g_test_add_func("/record/it-prints-totals-unless-asked-for-every-input",
                  test_it_prints_totals_unless_asked_for_every_input);
  g_test_add_func("/record/another-program-in-a-workspace-is-announced",
                  test_another_program_in_a_workspace_is_announced);
  g_test_add_func("/record/a-linker-that-cannot-read-the-bitcode-is-named",
                  test_a_linker_that_cannot_read_the_bitcode_is_named);
  g_test_add_func("/record/merged-fat-objects-are-not-called-damaged",
                  test_merged_fat_objects_are_not_called_damaged);
  return g_test_run();
}
