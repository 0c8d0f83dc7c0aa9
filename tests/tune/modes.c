#include "tests/support/mixer.h"

static void test_all_four_modes_are_built_afresh_and_scored(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project,
                  "ltoscope build; ltoscope modes --json -j 1 --score printed --bench"
                  " '{} && llvm-objdump --disassemble-symbols=main {} | grep -c call' >result");
  lts_project_assert_query(project,
                           "SELECT mode, max(b.reused) FROM runs JOIN backends b ON b.run = id"
                           " WHERE id > 1 GROUP BY id",
                           "thin|0\nfull|0\npartitioned|0\nnone|0");
  lts_assert_json(
      project, "result",
      "j ->> '$.none.score.mean' > j ->> '$.thin.score.mean',"
      " j ->> '$.full.text_bytes' = (SELECT text_bytes FROM runs WHERE mode = 'full'),"
      " j ->> '$.thin.serial_seconds' < j ->> '$.thin.wall_seconds',"
      " j ->> '$.none.estimated_edit_seconds' < j ->> '$.none.serial_seconds',"
      " abs((j ->> '$.full.estimated_edit_seconds') - (j ->> '$.full.serial_seconds')) < 1e-9",
      "1|1|1|1|1");
  lts_assert_json(project, "result",
                  "(SELECT count(DISTINCT session) || ' ' || count(*) FROM trials"
                  " JOIN runs r ON r.id = run WHERE command = 'modes' AND score_kind = 'printed'"
                  " AND benchmark LIKE '%objdump%' AND rounds > 0 AND failure ISNULL"
                  " AND score = j ->> ('$.' || r.mode || '.score.mean') AND bytes >= r.text_bytes)",
                  "1 4");
}

static void test_a_mode_that_fails_the_benchmark_is_named(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  g_autofree char *text = lts_project_fail(
      project, 1, "ltoscope modes --rounds 2 --bench '! llvm-objdump -d {} | grep call.*step' >&2");
  lts_assert_contains(text, "The mode “none” failed: the benchmark failed with status 1");
  g_assert_null(strstr(text, "“thin” failed"));
  lts_project_assert_query(project,
                           "SELECT mode, score ISNULL FROM trials JOIN runs ON id = run"
                           " WHERE failure LIKE '%status 1%'",
                           "none|1");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/modes/all-four-modes-are-built-afresh-and-scored",
                  test_all_four_modes_are_built_afresh_and_scored);
  g_test_add_func("/modes/a-mode-that-fails-the-benchmark-is-named",
                  test_a_mode_that_fails_the_benchmark_is_named);
  return g_test_run();
}
