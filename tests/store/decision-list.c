#include "core/export/decision-csv.h"
#include "tests/support/mixer.h"

/* The saved rows, read back by SQLite's own CSV reader, against the documented view. */
static void assert_rows(const LtsProject *project, LtsDecisionQuery query, const char *columns,
                        const char *source) {
  g_autofree char *workspace = lts_project_dup_path(project, "project.ltoscope");
  g_autofree char *path = lts_project_dup_path(project, "rows.csv");
  g_autoptr(GError) error = NULL;
  lts_decisions_save_csv(workspace, &query, path, NULL, NULL, &error);
  g_assert_no_error(error);
  g_autofree char *saved = lts_project_read(
      project, "sqlite3 :memory: '.import --csv rows.csv t' 'SELECT %s FROM t'", columns);
  g_autofree char *sql = g_strdup_printf("SELECT %s FROM %s", columns, source);
  lts_project_assert_query(project, sql, saved);
}

static void test_every_order_and_filter_agrees_with_the_views(void) {
  static const char *const results[] = {"1", "inlined", "NOT inlined AND callee <> 'printf'",
                                        "callee = 'printf'"};
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build --set import-instr-limit=20");
  for (LtsDecisionResult result = 0; result < G_N_ELEMENTS(results); result++) {
    g_autofree char *source =
        g_strdup_printf("inlines WHERE %s ORDER BY callee DESC", results[result]);
    assert_rows(project,
                (LtsDecisionQuery){1, LTS_DECISIONS_INLINES, result, "", NULL, LTS_NONE,
                                   LTS_BY_CALLEE, TRUE},
                "callee, caller, module, reason, inlined, cost, threshold", source);
  }
  assert_rows(project,
              (LtsDecisionQuery){1, LTS_DECISIONS_IMPORTS, LTS_RESULT_ANY, "ST", NULL, 0,
                                 LTS_BY_AMOUNT, TRUE},
              "symbol, reason, source_module, imported",
              "imports WHERE symbol <> 'printf' ORDER BY size DESC");
  for (LtsDecisionKind kind = 0; kind <= LTS_DECISIONS_INLINES; kind++)
    for (LtsDecisionOrder order = 0; order <= LTS_BY_INTEREST; order++)
      assert_rows(project, (LtsDecisionQuery){1, kind, LTS_RESULT_ANY, "", "stir", LTS_NONE, order},
                  "count(*)",
                  kind == LTS_DECISIONS_IMPORTS ? "imports WHERE symbol = 'stir'"
                                                : "inlines WHERE callee = 'stir'");
}

static void test_groups_count_what_the_views_count(void) {
  static const char *const parts[] = {"callee", "caller", "module", "reason"};
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build");
  LtsDecisionQuery query = {1,        LTS_DECISIONS_INLINES, LTS_RESULT_ANY,    "", NULL,
                            LTS_NONE, LTS_BY_INTEREST,       .is_grouped = TRUE};
  for (; query.grouping < G_N_ELEMENTS(parts); query.grouping++) {
    const char *part = parts[query.grouping];
    g_autofree char *columns = g_strconcat(part, ", done, refused, external", NULL);
    g_autofree char *source = g_strdup_printf(
        "(SELECT %s, sum(inlined) done, sum(NOT inlined AND callee <> 'printf') refused,"
        " sum(callee = 'printf') external FROM inlines GROUP BY 1 ORDER BY 2 DESC, 3 DESC)",
        part);
    assert_rows(project, query, columns, source);
  }
  query.grouping = LTS_PART_CALLEE;
  query.order = LTS_BY_CALLEE;
  assert_rows(project, query, "callee", "inlines GROUP BY 1 ORDER BY 1");
  query.text = "main";
  assert_rows(project, query, "count(*)", "inlines WHERE 0");
}

static void test_statics_of_one_name_have_their_own_reasons(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(
      project, "for f in step stir; do\n"
               "  sed -i \"s/^unsigned $f/__attribute__((noinline)) static unsigned work/\" $f.c\n"
               "  echo \"unsigned $f(unsigned x) { return work(x); }\" >>$f.c\n"
               "done; clang -O2 -flto=thin -c step.c stir.c; ltoscope build");
  lts_project_assert_query(
      project,
      "SELECT count(DISTINCT reason) FROM inlines WHERE module = 'main.o' AND callee = 'work'",
      "2");
  assert_rows(
      project,
      (LtsDecisionQuery){1, LTS_DECISIONS_INLINES, LTS_RESULT_ANY, "", "work", 0, LTS_BY_REASON},
      "reason", "inlines WHERE module = 'main.o' AND callee = 'work' ORDER BY reason");
}

static void test_statics_of_one_name_are_two_callers(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(
      project,
      "for f in a b; do echo \"int puts(const char *); static int work(void) {\"\\\n"
      "  \"return puts(\\\"$f\\\"); } void *$f = work;\" >$f.c; done\n"
      "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld -fPIC -shared a.c b.c; ltoscope build");
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  g_autoptr(LtsStore) store = lts_store_open(path, LTS_STORE_EXISTING, NULL);
  g_autoptr(LtsRun) run = lts_store_load_run(store, 1, NULL);
  assert_rows(project,
              (LtsDecisionQuery){1, LTS_DECISIONS_IMPORTS, LTS_RESULT_ANY, "", NULL, LTS_NONE,
                                 LTS_BY_INTEREST, .is_grouped = TRUE, LTS_PART_CALLER,
                                 .link = run->link},
              "caller, count(*)", "imports WHERE symbol = 'puts'");
}

static void test_one_table_serves_both_kinds(void) {
  static const char *const sums[] = {
      "SELECT sum(size), sum(imported) FROM imports WHERE size NOTNULL",
      "SELECT sum(cost), sum(inlined) FROM inlines WHERE cost NOTNULL"};
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "ltoscope build --set import-instr-limit=20");
  g_autofree char *workspace = lts_project_dup_path(project, "project.ltoscope");
  LtsDecisionQuery query = {1, .text = "", .module = LTS_NONE, .table = lts_decision_table_new()};
  for (; query.kind <= LTS_DECISIONS_INLINES; query.kind++) {
    g_autoptr(LtsDecisionList) list = lts_decision_list_open(workspace, &query, NULL, NULL);
    const GArray *tallies = lts_decision_list_get_tallies(list);
    long amount = 0, n_taken = 0;
    for (guint i = 0; i < tallies->len; i++) {
      const LtsTally *tally = &g_array_index(tallies, LtsTally, i);
      amount += tally->amount * (long)tally->count;
      n_taken += tally->taken ? (long)tally->count : 0;
    }
    g_autofree char *expected = g_strdup_printf("%ld|%ld", amount, n_taken);
    lts_project_assert_query(project, sums[query.kind], expected);
  }
  lts_decision_table_unref(query.table);
}

static void test_text_stays_text(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "mv main.o \"+1,\\\"'%%.o\"; ltoscope record -- clang -O2 -flto=thin "
                           "-fuse-ld=lld *.o; ltoscope build");
  assert_rows(
      project,
      (LtsDecisionQuery){1, LTS_DECISIONS_INLINES, LTS_RESULT_TAKEN, "\"'%", NULL, LTS_NONE},
      "callee", "inlines WHERE inlined");
  g_autofree char *saved = lts_project_read(project, "cat rows.csv");
  lts_assert_contains(saved, ",\"'+1,\"\"'%.o\",");
  assert_rows(
      project,
      (LtsDecisionQuery){1, LTS_DECISIONS_INLINES, LTS_RESULT_ANY, "s%p' OR 1 --", NULL, LTS_NONE},
      "count(*)", "inlines WHERE 0");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/decision-list/every-order-and-filter-agrees-with-the-views",
                  test_every_order_and_filter_agrees_with_the_views);
  g_test_add_func("/decision-list/groups-count-what-the-views-count",
                  test_groups_count_what_the_views_count);
  g_test_add_func("/decision-list/statics-of-one-name-are-two-callers",
                  test_statics_of_one_name_are_two_callers);
  g_test_add_func("/decision-list/one-table-serves-both-kinds", test_one_table_serves_both_kinds);
  g_test_add_func("/decision-list/text-stays-text", test_text_stays_text);
  g_test_add_func("/decision-list/statics-of-one-name-have-their-own-reasons",
                  test_statics_of_one_name_have_their_own_reasons);
  return g_test_run();
}
