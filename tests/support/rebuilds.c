#include "tests/support/rebuilds.h"

void lts_assert_rebuilt(const LtsProject *project, const char *edit, const char *options,
                        const char *expected) {
  g_autofree char *planned =
      lts_project_read(project,
                       "%s; sh compile; ltoscope plan --json %s >plan.json; ltoscope build %s >&2; "
                       "ltoscope verify >&2\n"
                       "sqlite3 :memory: \"SELECT value ->> 'module', value ->> 'reason'"
                       " FROM json_each(readfile('plan.json'), '$.rebuilt') ORDER BY 1\"",
                       edit, options, options);
  g_assert_cmpstr(planned, ==, expected);
  lts_project_assert_query(
      project,
      "SELECT module, reason FROM backends WHERE NOT reused AND " LTS_IN_LATEST_RUN " ORDER BY 1",
      expected);
}
