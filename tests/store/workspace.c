/* The workspace: its views, what runs share, and files that are none. */
#include "core/store/save-run.h"
#include "tests/support/mixer.h"

static LtsProject *start_mixer(void) {
  LtsProject *project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build");
  return project;
}

static void test_the_views_tell_what_happened(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "\"$G_TEST_SRCDIR\"/fixtures/causes/record; ltoscope build");
  static const char *const queries[][2] = {
      {"SELECT id, mode, settings, status, text_bytes > 0, wall_seconds > 0 FROM runs",
       "1|thin|lto-O=2|done|1|1"},
      {"SELECT run, module, kind, linkage, instructions, live FROM symbols WHERE name = "
       "'unreached'",
       "1|pinned.o|function|external|3|0"},
      {"SELECT module, source, kind, hotness FROM edges WHERE target = 'pointed_at'",
       "main.o|main|ref|unknown"},
      {"SELECT module, source_module, imported, reason, size > threshold, threshold FROM imports"
       " WHERE symbol = 'inner' ORDER BY module",
       "main.o|library.o|0|too large|1|70\npinned.o|library.o|1|within threshold|0|100"},
      {"SELECT module, caller, inlined, cost < threshold, file, line > 0 FROM inlines"
       " WHERE callee = 'small'",
       "main.o|main|1|1|main.c|1"},
      {"SELECT reason FROM inlines WHERE callee IN ('large', 'variadic') ORDER BY callee",
       "not imported: too large\nvarargs"},
      {"SELECT count(*), sum(reused), min(reason) FROM backends", "5|0|first build"},
      {"SELECT group_concat(phase) FROM phases WHERE module IS NULL",
       "snapshot,summaries,thinlink,reuse,backends,link,store"},
      {"SELECT group_concat(phase), min(peak_rss_bytes) > 0 FROM phases WHERE module = 'main.o'",
       "import,optimize,codegen|1"},
      {"SELECT kind FROM inputs WHERE path IN ('main.o', 'native.o') ORDER BY path",
       "bitcode\nnative"},
      {"SELECT bytes FROM variables WHERE name = 'sink'", "4"},
      {"SELECT sum(bytes) <= (SELECT sum(text_bytes) FROM modules), count(*) > 9 FROM functions",
       "1|1"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(queries); i++)
    lts_project_assert_query(project, queries[i][0], queries[i][1]);
}

#define COUNT_SHARES "sqlite3 project.ltoscope 'SELECT count(*) FROM shares'"

static void test_a_run_stores_only_what_changed(void) {
  g_autoptr(LtsProject) project = start_mixer();
  lts_project_run(project, "before=$(" COUNT_SHARES "); ltoscope build\n"
                           "[[ $(" COUNT_SHARES ") == $before ]]\n"
                           "ltoscope build --set import-instr-limit=0\n"
                           "[[ $(" COUNT_SHARES ") -gt $before ]]");
  lts_project_assert_query(project,
                           "SELECT run, imported FROM imports WHERE symbol = 'step' ORDER BY run",
                           "1|1\n2|1\n3|0");
}

static void test_deleting_a_run_leaves_the_others_and_frees_its_space(void) {
  g_autoptr(LtsProject) project = start_mixer();
  lts_project_run(
      project,
      "dump() { for view in symbols edges imports inlines functions backends inputs phases; do\n"
      "  sqlite3 project.ltoscope \"SELECT * FROM $view WHERE run = 1\"; done; }\n"
      "dump >before; size=$(stat -c %%s project.ltoscope)\n"
      "cp step.o step.old; for i in {1..600}; do echo \"int f$i(void) { return $i; }\"; done "
      ">>step.c\n"
      "clang -O2 -flto=thin -c step.c; ltoscope build; ltoscope build\n"
      "(($(stat -c %%s project.ltoscope) > size + 50000))\n"
      "ltoscope delete latest 2 3\n"
      "(($(stat -c %%s project.ltoscope) <= size))\n"
      "dump | cmp - before; ltoscope show 1; ltoscope build");
  lts_project_assert_query(project, "SELECT group_concat(id) FROM runs", "1,4");
}

static void test_deleting_is_all_or_nothing(void) {
  g_autoptr(LtsProject) project = start_mixer();
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope delete 1 7");
  lts_assert_contains(message, "there is no run 7");
  g_free(lts_project_fail(project, 2, "ltoscope delete 1 0"));
  g_free(lts_project_fail(project, 2, "ltoscope delete"));
  lts_project_run(project, "ltoscope runs --json >runs");
  lts_assert_json(project, "runs", "j ->> '$[0].id', j ->> '$[0].status'", "1|done");
}

static void test_a_file_that_is_no_workspace_is_named_and_left_alone(void) {
  g_autoptr(LtsProject) project = start_mixer();
  static const char *const cases[][2] = {
      {"cp main.c other", "other: this file is not an ltoscope workspace"},
      {"sqlite3 other 'CREATE TABLE notes (text)'",
       "other: this file is not an ltoscope workspace"},
      {"cp project.ltoscope other; sqlite3 other 'PRAGMA user_version = 99'", "a newer release"},
      {"head -c 9000 project.ltoscope >other", "other: the workspace is damaged"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    lts_project_run(project, "rm -f other; %s; cp other copy", cases[i][0]);
    g_autofree char *reading = lts_project_fail(project, 1, "ltoscope runs -w other");
    lts_assert_contains(reading, cases[i][1]);
    g_autofree char *writing = lts_project_fail(project, 1, "ltoscope record -w other -- ./link");
    lts_assert_contains(writing, cases[i][1]);
    lts_project_run(project, "cmp other copy");
  }
  g_autofree char *missing = lts_project_fail(project, 1, "ltoscope runs -w missing");
  lts_assert_contains(missing, "missing: there is no such workspace");
  g_autofree char *folder = lts_project_fail(project, 1, "ltoscope runs -w .");
  lts_assert_contains(folder, "this is not a file");
  lts_project_run(project, "[[ ! -e missing ]]");
}

static void test_rows_that_contradict_each_other_are_reported(void) {
  g_autoptr(LtsProject) project = start_mixer();
  static const char *const changes[] = {
      "UPDATE module_rows SET leader = 99",
      "DELETE FROM module_rows WHERE position = 1",
      "UPDATE blobs SET data = substr(data, 1, 3)",
      "UPDATE run_rows SET modules = 2000000000",
      "UPDATE run_rows SET mode = 1",
      "UPDATE inline_rows SET verdict = 99",
      "DELETE FROM recipes",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_autofree char *message = lts_project_fail(project, 1,
                                                "cp project.ltoscope other; sqlite3 other '%s'\n"
                                                "XDG_CACHE_HOME=$PWD/empty ltoscope show -w other",
                                                changes[i]);
    lts_assert_contains(message, "ltoscope: other: ");
  }
}

static void test_any_name_can_be_a_workspace(void) {
  g_autoptr(LtsProject) project = start_mixer();
  lts_project_run(project, "for name in :memory: 'file:a?mode=ro' $'-\\xe9 \"x\"'; do\n"
                           "  cp -- project.ltoscope \"$name\"; ltoscope build -w \"$name\"\n"
                           "  ltoscope show -w \"$name\" 2\ndone");
}

/* The file never changes, so that every later format has to read it. It has three runs of the
 * program of tests/fixtures/causes: a thin one, one that failed, and a partitioned one. */
static void test_a_workspace_of_format_1_opens_whole(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "cp \"$G_TEST_SRCDIR\"/fixtures/format-1.ltoscope project.ltoscope\n"
                           "ltoscope runs; ltoscope show --json 1 >report; ltoscope show 3\n"
                           "ltoscope compare 1 3; ltoscope why --json --run 1 rare >answer");
  lts_project_assert_query(project, "SELECT group_concat(mode || ' ' || status) FROM runs",
                           "thin done,thin failed,partitioned done");
  static const char *const counts[][2] = {
      {"inputs", "36"},   {"modules", "10"}, {"symbols", "56"},   {"edges", "90"},
      {"imports", "44"},  {"inlines", "60"}, {"functions", "41"}, {"variables", "6"},
      {"backends", "10"}, {"phases", "35"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
    g_autofree char *query = g_strdup_printf("SELECT count(*) FROM %s", counts[i][0]);
    lts_project_assert_query(project, query, counts[i][1]);
  }
  /* The thin link, run again from the stored summaries, agrees with the stored rows. */
  g_autofree char *imported = lts_project_read(
      project, "sqlite3 project.ltoscope 'SELECT sum(imported) FROM imports WHERE run = 1'");
  lts_assert_json(project, "report", "j ->> '$.imports.functions' + (j ->> '$.imports.variables')",
                  imported);
  g_autofree char *inlines = lts_project_read(
      project,
      "sqlite3 project.ltoscope \"SELECT sum(inlined), sum(verdict = 'no definition'), count(*)"
      " FROM inlines WHERE run = 1\"");
  lts_assert_json(project, "report",
                  "j ->> '$.inlines.inlined', j ->> '$.inlines.without_body',"
                  " (SELECT sum(value) FROM json_each(j, '$.inlines'))",
                  inlines);
  lts_assert_json(project, "answer",
                  "(SELECT max(value ->> 'cost') FROM json_each(j, '$.calls[0].steps'))", "165");
  lts_project_run(project, "ltoscope delete 2 3; ltoscope show 1");
}

/* `dump FILE` prints every row of the views and columns that format 1 has. */
#define WITH_FORMAT_1                                                                             \
  "old=$G_TEST_SRCDIR/fixtures/format-1.ltoscope; cp \"$old\" project.ltoscope\n"                 \
  "sqlite3 project.ltoscope \"SELECT 'SELECT ' || group_concat(c.name) || ' FROM ' || v.name || " \
  "';'"                                                                                           \
  " FROM sqlite_schema v, pragma_table_info(v.name) c"                                            \
  " WHERE v.type = 'view' AND v.name != 'named_module_rows' GROUP BY v.name\" >dump.sql\n"        \
  "dump() { sqlite3 -quote project.ltoscope <dump.sql; }\n"                                       \
  "format() { sqlite3 project.ltoscope 'PRAGMA user_version'; }\n"

static void test_migrating_keeps_every_row_of_every_view(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(
      project, WITH_FORMAT_1
      "sqlite3 project.ltoscope 'CREATE VIEW mine AS SELECT count(*) FROM runs'\n"
      "dump >before; ltoscope runs; dump >after\n"
      "[[ $(format) == 2 ]]; (($(wc -l <before) > 300)); cmp <(sort before) <(sort after)");
  lts_project_assert_query(project, "SELECT * FROM mine", "3");
}

static void test_a_migration_that_fails_changes_nothing(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  /* The last step, which makes the views, meets a table that has the name of one. */
  g_autofree char *message = lts_project_fail(
      project, 1,
      WITH_FORMAT_1 "sqlite3 project.ltoscope 'DROP VIEW phases; CREATE TABLE phases (x)'\n"
                    "cp project.ltoscope before; ltoscope runs");
  lts_assert_contains(message, "phases already exists");
  lts_project_run(project, "cmp before project.ltoscope");
}

/* Root can write to any file until it gives that power up. */
#define AS_A_USER \
  "user() { if ((EUID)); then \"$@\"; else setpriv --bounding-set=-dac_override \"$@\"; fi; }\n"

static void test_a_read_only_workspace_of_format_1_reads(void) {
  static const char *const protected[] = {"disk/project.ltoscope", "disk"};
  for (gsize i = 0; i < G_N_ELEMENTS(protected); i++) {
    g_autoptr(LtsProject) project = lts_project_new();
    lts_project_run(project,
                    WITH_FORMAT_1 AS_A_USER
                    "mkdir disk; cp project.ltoscope disk; chmod a-w %s\n"
                    "for command in runs 'show 1' 'compare 1 3' 'why --run 1 rare'; do\n"
                    "  (cd disk; user ltoscope $command --json) >read-only\n"
                    "  ltoscope $command --json >migrated; diff read-only migrated\ndone",
                    protected[i]);
    g_autofree char *message =
        lts_project_fail(project, 1, AS_A_USER "cd disk; user ltoscope delete 1");
    lts_assert_contains(message, "the workspace or its folder is read-only");
    lts_project_run(project,
                    "chmod -R u+w disk\n"
                    "cmp disk/project.ltoscope \"$G_TEST_SRCDIR\"/fixtures/format-1.ltoscope");
  }
}

static void test_a_label_names_the_latest_run_that_has_it(void) {
  g_autoptr(LtsProject) project = start_mixer();
  lts_project_run(
      project,
      "for label in base 'new idea' base 1 1234567; do ltoscope build --label \"$label\"; done\n"
      "ltoscope why --quick --run base main; ltoscope export report --run 'new idea' --against "
      "base page.html\n"
      "ltoscope export graph --run base graph.dot; ltoscope compare 'new idea' base; ltoscope show "
      "base\n"
      "ltoscope delete base 1 1234567");
  lts_project_assert_query(project, "SELECT id, label FROM runs", "2|base\n3|new idea\n5|1");
  g_autofree char *message = lts_project_fail(project, 2, "ltoscope show bsae");
  lts_assert_contains(message, "“bsae” is not a run");
}

/* Begins run 2, which stays running while the store is open. */
static LtsStore *begin_second_run(const LtsProject *project) {
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  LtsStore *store = lts_store_open(path, LTS_STORE_EXISTING, NULL);
  g_autoptr(LtsRecipe) recipe = lts_store_load_recipe(store, NULL);
  g_autoptr(LtsSettings) settings = lts_settings_new();
  gint64 id;
  g_assert_true(lts_store_begin_run(store, recipe, settings, NULL, &id, NULL));
  return store;
}

static void assert_second_run(const LtsProject *project, const char *status) {
  lts_project_run(project, "ltoscope runs");
  lts_project_assert_query(project, "SELECT status FROM runs WHERE id = 2", status);
}

/* This process outlives its run, so no process number can be what tells, as in another container.
 */
static void test_a_run_is_live_as_long_as_its_builder_holds_it(void) {
  g_autoptr(LtsProject) project = start_mixer();
  LtsStore *builder = begin_second_run(project);
  lts_project_run(project,
                  "mkdir away; ln -s ../project.ltoscope away/link; ltoscope runs -w away/link");
  assert_second_run(project, "running");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope delete 2");
  lts_assert_contains(message, "still being built");
  lts_store_close(builder);
  assert_second_run(project, "failed");
}

static void test_a_run_under_another_kernel_fails_only_if_this_machine_restarted(void) {
  /* `words` are the lock, the device, the boot, the time and the machine. */
  static const char *const cases[][2] = {
      {"words[2]=other words[4]=their-host", "running"},
      {"words[2]=other words[3]=1 words[4]=their-host", "running"},
      {"words[2]=other", "running"}, /* A twin of this machine, which is up at the same time. */
      {"words[1]=12345", "running"},
      {"words[2]=other words[3]=1", "failed"},
  };
  g_autoptr(LtsProject) project = start_mixer();
  lts_store_close(begin_second_run(project));
  lts_project_run(project, "cp project.ltoscope begun");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    lts_project_run(
        project,
        "cp begun project.ltoscope\n"
        "sqlite3 begun 'SELECT process FROM run_rows WHERE id = 2' >process; read -ra words "
        "<process; %s\n"
        "sqlite3 project.ltoscope \"UPDATE run_rows SET process = '${words[*]}' WHERE id = 2\"",
        cases[i][0]);
    assert_second_run(project, cases[i][1]);
    lts_project_run(project, "ltoscope delete 2");
  }
}

/* Other stored settings stand in for a later release whose thin link decides otherwise. */
static void test_a_run_that_replays_differently_is_not_explained(void) {
  g_autoptr(LtsProject) project = start_mixer();
  lts_project_run(
      project,
      "sqlite3 project.ltoscope \"UPDATE run_rows SET settings = 'import-instr-limit=0'\"");
  static const char *const commands[] = {"why step", "show", "export report page.html"};
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autofree char *message = lts_project_fail(project, 1, "ltoscope %s", commands[i]);
    lts_assert_contains(message, "run 1 cannot be replayed");
  }
  lts_project_run(project, "ltoscope runs; ltoscope build; ltoscope why step");
  lts_project_assert_query(project, "SELECT run, imported FROM imports WHERE symbol = 'step'",
                           "1|1\n2|1");
}

static void test_a_summary_of_an_earlier_revision_is_read_again(void) {
  g_autoptr(LtsProject) project = start_mixer();
  lts_project_run(project,
                  "sqlite3 project.ltoscope 'UPDATE shares SET version = 1 WHERE version > 0'\n"
                  "ltoscope build; ltoscope compare 1 2");
  lts_project_assert_query(project, "SELECT count(*), count(DISTINCT summary) FROM module_rows",
                           "6|6");
}

static void test_migrating_demangles_rust_again_and_bounds_names(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(
      project, WITH_FORMAT_1
      "sqlite3 project.ltoscope \"INSERT INTO names VALUES"
      " (1001, '_ZN3app1f17h0123456789abcdefE', 'app::f::h0123456789abcdef'),"
      " (1002, '_Z1gv', 'g()'), (1003, '_Z1hv', hex(zeroblob(50000)))\"; ltoscope runs");
  lts_project_assert_query(
      project, "SELECT substr(demangled, -6), length(demangled) FROM names WHERE id > 1000",
      "app::f|6\ng()|3\n00000…|8190");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/workspace/the-views-tell-what-happened", test_the_views_tell_what_happened);
  g_test_add_func("/workspace/a-run-stores-only-what-changed", test_a_run_stores_only_what_changed);
  g_test_add_func("/workspace/deleting-a-run-leaves-the-others-and-frees-its-space",
                  test_deleting_a_run_leaves_the_others_and_frees_its_space);
  g_test_add_func("/workspace/deleting-is-all-or-nothing", test_deleting_is_all_or_nothing);
  g_test_add_func("/workspace/a-file-that-is-no-workspace-is-named-and-left-alone",
                  test_a_file_that_is_no_workspace_is_named_and_left_alone);
  g_test_add_func("/workspace/rows-that-contradict-each-other-are-reported",
                  test_rows_that_contradict_each_other_are_reported);
  g_test_add_func("/workspace/any-name-can-be-a-workspace", test_any_name_can_be_a_workspace);
  g_test_add_func("/workspace/a-workspace-of-format-1-opens-whole",
                  test_a_workspace_of_format_1_opens_whole);
  g_test_add_func("/workspace/migrating-keeps-every-row-of-every-view",
                  test_migrating_keeps_every_row_of_every_view);
  g_test_add_func("/workspace/a-migration-that-fails-changes-nothing",
                  test_a_migration_that_fails_changes_nothing);
  g_test_add_func("/workspace/a-read-only-workspace-of-format-1-reads",
                  test_a_read_only_workspace_of_format_1_reads);
  g_test_add_func("/workspace/a-label-names-the-latest-run-that-has-it",
                  test_a_label_names_the_latest_run_that_has_it);
  g_test_add_func("/workspace/a-run-is-live-as-long-as-its-builder-holds-it",
                  test_a_run_is_live_as_long_as_its_builder_holds_it);
  g_test_add_func("/workspace/a-run-under-another-kernel-fails-only-if-this-machine-restarted",
                  test_a_run_under_another_kernel_fails_only_if_this_machine_restarted);
  g_test_add_func("/workspace/a-run-that-replays-differently-is-not-explained",
                  test_a_run_that_replays_differently_is_not_explained);
  g_test_add_func("/workspace/a-summary-of-an-earlier-revision-is-read-again",
                  test_a_summary_of_an_earlier_revision_is_read_again);
  g_test_add_func("/workspace/migrating-demangles-rust-again-and-bounds-names",
                  test_migrating_demangles_rust_again_and_bounds_names);
  return g_test_run();
}
