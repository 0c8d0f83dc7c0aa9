#include "core/store/builder.h"

#include "core/base/i18n.h"

#include <string.h>
#include <unistd.h>

enum {
  /* Fields of /proc/PID/stat, counted from the one after the program's name. */
  FIELD_STATE = 0,
  FIELD_START_TIME = 19,
};

/* "PID START BOOT", or NULL if there is no such process. Numbers alone are used again. */
static char *identify(gint64 pid) {
  g_autofree char *path = g_strdup_printf("/proc/%" G_GINT64_FORMAT "/stat", pid);
  g_autofree char *status = NULL;
  g_autofree char *boot = NULL;
  if (!g_file_get_contents(path, &status, NULL, NULL) || !strrchr(status, ')') ||
      !g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL))
    return NULL;
  g_auto(GStrv) fields = g_strsplit(strrchr(status, ')') + 2, " ", 0);
  if (g_strv_length(fields) <= FIELD_START_TIME || g_str_equal(fields[FIELD_STATE], "Z"))
    return NULL;
  return g_strdup_printf("%" G_GINT64_FORMAT " %s %s", pid, fields[FIELD_START_TIME],
                         g_strchomp(boot));
}

char *lts_builder_dup_identity(void) {
  return identify(getpid());
}

gboolean lts_builder_is_alive(const char *identity) {
  g_autofree char *present = identify(g_ascii_strtoll(identity, NULL, 10));
  return g_strcmp0(present, identity) == 0;
}

const char *lts_builder_get_epitaph(void) {
  return _("the process that was building it ended before it was done");
}

static GArray *list_dead_runs(LtsStore *store) {
  GArray *dead = g_array_new(FALSE, FALSE, sizeof(gint64));
  g_auto(LtsRows) rows =
      lts_sql_query(store, "SELECT id, process FROM run_rows WHERE status = 'running'");
  while (lts_rows_next(&rows)) {
    gint64 id = lts_rows_int(&rows);
    if (!lts_builder_is_alive(lts_rows_text(&rows)))
      g_array_append_val(dead, id);
  }
  return dead;
}

void lts_builder_bury_dead(LtsStore *store) {
  lts_sql_begin(store, LTS_SQL_READ);
  g_autoptr(GArray) dead = list_dead_runs(store);
  for (guint i = 0; i < dead->len; i++)
    lts_sql_run(
        store, "UPDATE run_rows SET status = 'failed', process = NULL, message = ? WHERE id = ?",
        lts_sql_text(lts_builder_get_epitaph()), lts_sql_int(g_array_index(dead, gint64, i)));
  /* Where this fails, readers still see through such a run, and the next open tries again. */
  lts_sql_end(store, NULL);
}
