#include "tests/support/mixer.h"

static void test_the_demo_shows_that_the_import_limit_matters(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autofree char *report =
      lts_project_read(project, "env -u DISPLAY -u WAYLAND_DISPLAY ltoscope demo");
  lts_assert_contains(report, "it is now imported");
  lts_project_assert_query(project,
                           "SELECT run, max(imported) FROM imports WHERE symbol = 'vector_dot'"
                           " GROUP BY run UNION ALL SELECT run, reason = 'too large' FROM imports"
                           " WHERE symbol = 'light_gather' AND run = 2 AND module = 'trace.o'",
                           "1|0\n2|1\n2|1");
  lts_project_run(project,
                  "ltoscope build -o ours; [[ $(./ours 2) == $(../ltoscope/demo/tracer 2) ]]");
}

static void test_the_demo_leaves_another_projects_workspace_alone(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("");
  lts_project_run(project, "cp project.ltoscope mine; ltoscope demo --json >result\n"
                           "cmp mine project.ltoscope");
  lts_assert_json(project, "result", "j ->> 'workspace' LIKE '%/demo/demo.ltoscope'", "1");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope demo -w mine");
  lts_assert_contains(message, "holds another project");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/demo/the-demo-shows-that-the-import-limit-matters",
                  test_the_demo_shows_that_the_import_limit_matters);
  g_test_add_func("/demo/the-demo-leaves-another-projects-workspace-alone",
                  test_the_demo_leaves_another_projects_workspace_alone);
  return g_test_run();
}
