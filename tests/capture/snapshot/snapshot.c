#include "config.h"
#include "core/capture/recording.h"
#include "core/capture/snapshot/stage.h"
#include "tests/support/project.h"

#define LINK "clang -O2 -flto=thin -fuse-ld=lld "

typedef struct {
  LtsProject *project;
  LtsCache *cache;
  GPtrArray *links;
  LtsRecipe *recipe;
} Fixture;

static void set_up(Fixture *fixture, gconstpointer data) {
  fixture->project = lts_project_new();
  fixture->cache = lts_cache_open(NULL);
  lts_project_write(fixture->project, "main.c", "int f(void); int main(void) { return f(); }");
  lts_project_write(fixture->project, "f.c", "int f(void) { return N; }");
  lts_project_run(fixture->project, "clang -O2 -flto=thin -DN=1 -c main.c f.c");
}

static void tear_down(Fixture *fixture, gconstpointer data) {
  g_ptr_array_unref(fixture->links);
  lts_cache_close(fixture->cache);
  lts_project_free(fixture->project);
}

static void record(Fixture *fixture, const char *script) {
  g_autofree char *path = g_strconcat("PATH=" LTS_LLVM_BINDIR ":", g_getenv("PATH"), NULL);
  LtsRecordRequest request = {
      .command = {(const char *[]){"env", path, "bash", "-ec", script, NULL},
                  fixture->project->directory, .quiet = TRUE},
      .target = "app"};
  g_autoptr(GError) error = NULL;
  fixture->links = lts_record_command(&request, fixture->cache, NULL, &error);
  g_assert_no_error(error);
  fixture->recipe = lts_record_choose(fixture->links, "app", &error);
  g_assert_no_error(error);
}

static LtsSnapshot *take(const Fixture *fixture) {
  g_autoptr(GError) error = NULL;
  LtsSnapshot *snapshot = lts_snapshot_take(fixture->recipe, fixture->cache, NULL, &error);
  g_assert_no_error(error);
  return snapshot;
}

static const LtsLinkedFile *get_file(const LtsSnapshot *snapshot, guint position) {
  g_assert_cmpuint(position, <, snapshot->files->len);
  return snapshot->files->pdata[position];
}

static void assert_bitcode(const Fixture *fixture, const LtsLinkedFile *file, const char *path) {
  g_autofree char *place = lts_project_dup_path(fixture->project, path);
  g_autofree char *expected = NULL;
  gsize size;
  g_assert_true(g_file_get_contents(place, &expected, &size, NULL));
  g_autoptr(GBytes) copy = lts_cache_load_file(fixture->cache, file->bitcode.file);
  g_assert_cmpmem((const char *)g_bytes_get_data(copy, NULL) + file->bitcode.offset,
                  file->bitcode.size, expected, size);
  g_assert_true(lts_hash_equal(file->bitcode.content, lts_hash_data(expected, size)));
}

static void test_it_holds_llds_resolution(Fixture *fixture, gconstpointer data) {
  record(fixture, LINK "main.o f.o -o app");
  g_autoptr(LtsSnapshot) snapshot = take(fixture);
  gsize size;
  const char *text = g_bytes_get_data(get_file(snapshot, 0)->resolution, &size);
  g_assert_cmpmem(text, size, "main,plx\nf,l\n", strlen("main,plx\nf,l\n"));
  assert_bitcode(fixture, get_file(snapshot, 1), "f.o");
}

static void test_members_have_stable_and_distinct_names(Fixture *fixture, gconstpointer format) {
  lts_project_run(
      fixture->project,
      "mkdir one two; cp main.o one/a-rather-long-name.o; cp f.o two/a-rather-long-name.o;"
      "llvm-ar qc %s 'lib (1).a' one/*.o two/*.o",
      (const char *)format);
  record(fixture, LINK "'lib (1).a' -o app");
  g_autoptr(LtsSnapshot) snapshot = take(fixture);
  g_assert_cmpstr(get_file(snapshot, 0)->name, ==, "lib (1).a(a-rather-long-name.o)");
  g_assert_cmpstr(get_file(snapshot, 1)->name, ==, "lib (1).a(a-rather-long-name.o#2)");
  assert_bitcode(fixture, get_file(snapshot, 0), "main.o");
  assert_bitcode(fixture, get_file(snapshot, 1), "f.o");
}

static void test_lld_runs_only_when_a_symbol_table_changes(Fixture *fixture, gconstpointer data) {
  const char *edit =
      "clang -O2 -flto=thin -c f.c '-DN=%s'; rm libf.a; llvm-ar qc libf.a f.o main.o";
  record(fixture, "llvm-ar qc libf.a f.o main.o;" LINK "libf.a -o app");
  g_autoptr(LtsSnapshot) first = take(fixture);
  g_autoptr(LtsSnapshot) same = take(fixture);
  g_assert_cmpfloat(first->linker.wall_seconds, >, 0);
  g_assert_cmpfloat(same->linker.wall_seconds, ==, 0);
  g_assert_true(lts_hash_equal(first->key, same->key));
  g_assert_true(lts_snapshot_is_current(fixture->recipe, first->inputs, fixture->cache));

  /* A longer body moves the member behind it. */
  lts_project_run(fixture->project, edit, "*(volatile int *)8 * 3");
  g_assert_false(lts_snapshot_is_current(fixture->recipe, first->inputs, fixture->cache));
  g_autoptr(LtsSnapshot) edited = take(fixture);
  g_assert_cmpfloat(edited->linker.wall_seconds, ==, 0);
  g_assert_false(lts_hash_equal(first->key, edited->key));
  g_assert_cmpstr(get_file(edited, 0)->link_name, !=, get_file(first, 0)->link_name);
  assert_bitcode(fixture, get_file(edited, 0), "main.o");
  assert_bitcode(fixture, get_file(edited, 1), "f.o");

  lts_project_run(fixture->project, edit, "0; } int g(void) { return 0");
  g_autoptr(LtsSnapshot) grown = take(fixture);
  g_assert_cmpfloat(grown->linker.wall_seconds, >, 0);
  g_assert_false(g_bytes_equal(get_file(grown, 1)->resolution, get_file(first, 1)->resolution));
  lts_project_run(fixture->project, edit, "0; } __attribute__((weak)) int g(void) { return 0");
  g_autoptr(LtsSnapshot) weakened = take(fixture);
  g_assert_cmpfloat(weakened->linker.wall_seconds, >, 0);
}

static void test_an_edit_that_keeps_size_and_time_is_noticed(Fixture *fixture, gconstpointer data) {
  record(fixture, LINK "main.o f.o -o app");
  g_autoptr(LtsSnapshot) first = take(fixture);
  lts_project_run(fixture->project,
                  "for n in {2..50}; do clang -O2 -flto=thin -DN=$n -c f.c -o new.o;"
                  "test $(stat -c %%s f.o) != $(stat -c %%s new.o) || break; done;"
                  "test $(stat -c %%s f.o) = $(stat -c %%s new.o);"
                  "touch -r f.o new.o; cat new.o >f.o; touch -r new.o f.o");
  g_autoptr(LtsSnapshot) second = take(fixture);
  assert_bitcode(fixture, get_file(second, 1), "new.o");
}

static void test_a_library_in_an_earlier_folder_is_noticed(Fixture *fixture, gconstpointer data) {
  record(fixture, "mkdir early late; llvm-ar qc late/libf.a f.o;" LINK
                  "main.o -Learly -Llate -lf late/libf.a -o app");
  g_autoptr(LtsSnapshot) first = take(fixture);
  lts_project_run(fixture->project, "cp late/libf.a early");
  g_autoptr(LtsSnapshot) second = take(fixture);
  g_assert_cmpstr(get_file(first, 1)->name, ==, "late/libf.a(f.o)");
  g_assert_cmpstr(get_file(second, 1)->name, ==, "early/libf.a(f.o)");
}

static void test_a_file_beside_a_script_is_noticed(Fixture *fixture, gconstpointer data) {
  record(fixture, "mkdir d; echo 'INPUT(f.o)' >d/script;" LINK "main.o d/script -o app");
  g_autoptr(LtsSnapshot) first = take(fixture);
  lts_project_run(fixture->project, "cp f.o d");
  g_autoptr(LtsSnapshot) second = take(fixture);
  g_assert_cmpstr(get_file(first, 1)->name, ==, "f.o");
  g_assert_cmpstr(get_file(second, 1)->name, ==, "d/f.o");
}

static void test_a_strangers_link_is_not_run(Fixture *fixture, gconstpointer data) {
  record(fixture, LINK "main.o f.o -o app");
  g_autoptr(LtsSnapshot) own = take(fixture);
  fixture->recipe->owner[0]++;
  g_autoptr(GError) error = NULL;
  g_assert_null(lts_snapshot_take(fixture->recipe, fixture->cache, NULL, &error));
  g_assert_error(error, LTS_ERROR, LTS_ERROR_UNTRUSTED);
}

static void test_a_damaged_copy_is_made_again(Fixture *fixture, gconstpointer data) {
  record(fixture, LINK "main.o f.o -o app");
  g_autoptr(LtsSnapshot) first = take(fixture);
  g_autofree char *copy = lts_cache_dup_file_path(fixture->cache, get_file(first, 1)->bitcode.file);
  lts_project_run(fixture->project, "chmod u+w '%s'; echo damage 1<>'%s'", copy, copy);
  g_autoptr(LtsSnapshot) second = take(fixture);
  assert_bitcode(fixture, get_file(second, 1), "f.o");
}

/* The two objects differ in their symbols, so a resolution of the wrong one shows. */
static void test_the_resolution_fits_an_input_that_keeps_changing(Fixture *fixture,
                                                                  gconstpointer data) {
  record(
      fixture,
      "cp f.o short.o; clang -O2 -flto=thin -c f.c -o long.o '-DN=0;} int g(void) { return 0';" LINK
      "main.o f.o -o app");
  const char *script = "while :; do for f in short long; do cp $f.o new.o; mv new.o f.o; sleep "
                       ".0$((RANDOM % 9)); done; done";
  LtsProcessSpec spec = {.argv = (const char *[]){"bash", "-c", script, NULL},
                         .directory = fixture->project->directory};
  g_autoptr(LtsProcess) writer = lts_process_start(&spec, NULL);
  for (guint i = 0; i < 8; i++) {
    /* A new argument keeps the cache from answering. */
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)fixture->recipe->arguments);
    g_strv_builder_add(words, "--demangle");
    g_strfreev(fixture->recipe->arguments);
    fixture->recipe->arguments = g_strv_builder_end(words);
    g_autoptr(GError) error = NULL;
    g_autoptr(LtsSnapshot) snapshot =
        lts_snapshot_take(fixture->recipe, fixture->cache, NULL, &error);
    if (!snapshot) {
      lts_assert_contains(error->message, "keep changing");
      continue;
    }
    const LtsLinkedFile *file = get_file(snapshot, 1);
    assert_bitcode(fixture, file,
                   g_bytes_get_size(file->resolution) == strlen("f,pl\n") ? "short.o" : "long.o");
  }
}

typedef struct {
  const char *name;
  const char *script; /* Links `app`. */
} StageCase;

static const StageCase stage_cases[] = {
    {"absolute-paths", "llvm-ar qc libf.a f.o;" LINK "$PWD/main.o -L$PWD -lf -lm -o $PWD/app"},
    {"deleted-inputs", "llvm-ar qc libf.a f.o;" LINK "main.c -L. -lf -o app; rm libf.a"},
    {"a-script-with-absolute-paths",
     "mkdir d; llvm-ar qc d/libf.a f.o; echo \"SEARCH_DIR($PWD/d) /* $PWD/f.o */ "
     "INPUT(\\\"$PWD/main.o\\\" -lf)\" >s;" LINK "s -o app"},
    {"a-thin-archive-elsewhere",
     "mkdir d; llvm-ar qcT d/libf.a f.o;" LINK "main.o $PWD/d/libf.a -o app"},
    {"a-thin-archive-of-absolute-paths", "ar qcST libf.a $PWD/f.o;" LINK "main.o libf.a -o app"},
    {"two-files-apart-by-a-symbolic-link",
     "mkdir -p d/e; ln -s d/e l; mv f.o d/main.o;" LINK "main.o l/../main.o -o app"},
    {"a-path-above-the-root", LINK "main.o ../../../../../../../../..$PWD/f.o -o app"},
    {"a-library-without-a-soname",
     "clang -shared -DN=1 f.c -o libf.so;" LINK "main.o $PWD/libf.so -o app"},
    {"a-blob", LINK "main.o f.o -Wl,-b,binary,$PWD/f.c,-b,elf -o app"},
    {"versions-without-a-soname",
     "mkdir d; echo 'V { f; };' >v;" LINK "-shared f.o -Wl,--version-script=$PWD/v -o d/app"},
    {"versions-and-an-absolute-output",
     "echo 'V { f; };' >v;" LINK "-shared f.o -Wl,--version-script=v -o $PWD/app"},
    {"an-output-above-the-root", LINK "main.o f.o -o ../../../../../../../../../..$PWD/app"},
    {"a-sysroot", "mkdir -p r/lib; mv f.o r/lib; echo 'INPUT(/lib/f.o)' >r/lib/libf.so; ld.lld "
                  "--sysroot=$PWD/r -L=/lib -e main main.o -lf -o app"},
    {"side-outputs", LINK "main.o f.o "
                          "-Wl,-Map,$PWD/map,--dependency-file=$PWD/d,--thinlto-cache-dir=$PWD/"
                          "c,--reproduce=$PWD/r.tar -o app"},
};

static void test_a_stage_links_the_same_program(Fixture *fixture, gconstpointer data) {
  const StageCase *stage_case = data;
  record(fixture, stage_case->script);
  g_autoptr(LtsSnapshot) snapshot = take(fixture);
  g_autofree char *output = lts_recipe_dup_output(fixture->recipe);
  lts_project_run(fixture->project, "mv '%s' ../expected; rm -r ./*", output);

  g_autoptr(GError) error = NULL;
  g_autoptr(LtsStage) stage =
      lts_stage_new(fixture->recipe, snapshot->inputs, fixture->cache, &error);
  g_assert_no_error(error);
  if (lts_stage_start_lld(stage, lts_consent_get(fixture->recipe->owner), LTS_STAGE_SNAPSHOT,
                          fixture->recipe->arguments, (const char *[]){NULL}, &error))
    lts_stage_wait(stage, "lld", NULL, &error);
  g_assert_no_error(error);
  lts_project_run(fixture->project, "cmp ../expected '%s'; test -z \"$(ls -A)\"", stage->output);
  g_assert_cmpuint(stage->read->len, ==, 0);
}

static void add(const char *name, void (*test)(Fixture *, gconstpointer), gconstpointer data) {
  g_test_add(name, Fixture, data, set_up, test, tear_down);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  add("/snapshot/it-holds-llds-resolution", test_it_holds_llds_resolution, NULL);
  add("/snapshot/members-have-stable-and-distinct-names/gnu",
      test_members_have_stable_and_distinct_names, "--format=gnu");
  add("/snapshot/members-have-stable-and-distinct-names/bsd",
      test_members_have_stable_and_distinct_names, "--format=bsd");
  add("/snapshot/members-have-stable-and-distinct-names/thin",
      test_members_have_stable_and_distinct_names, "--thin");
  add("/snapshot/lld-runs-only-when-a-symbol-table-changes",
      test_lld_runs_only_when_a_symbol_table_changes, NULL);
  add("/snapshot/an-edit-that-keeps-size-and-time-is-noticed",
      test_an_edit_that_keeps_size_and_time_is_noticed, NULL);
  add("/snapshot/a-library-in-an-earlier-folder-is-noticed",
      test_a_library_in_an_earlier_folder_is_noticed, NULL);
  add("/snapshot/a-file-beside-a-script-is-noticed", test_a_file_beside_a_script_is_noticed, NULL);
  add("/snapshot/a-strangers-link-is-not-run", test_a_strangers_link_is_not_run, NULL);
  add("/snapshot/a-damaged-copy-is-made-again", test_a_damaged_copy_is_made_again, NULL);
  add("/snapshot/the-resolution-fits-an-input-that-keeps-changing",
      test_the_resolution_fits_an_input_that_keeps_changing, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(stage_cases); i++) {
    g_autofree char *name =
        g_strconcat("/stage/links-the-same-program/", stage_cases[i].name, NULL);
    add(name, test_a_stage_links_the_same_program, &stage_cases[i]);
  }
  return g_test_run();
}
