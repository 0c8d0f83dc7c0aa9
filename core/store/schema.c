#include "core/store/schema.h"

#include "core/base/i18n.h"
#include "core/store/resources.h"

enum {
  APPLICATION_ID = 0x4c544f53, /* "LTOS" */
};

/* Script N leads from format N to N + 1, and format 0 is an empty file. To change a table, add a
 * script; views.sql then runs again after it. */
static const char *const migrations[] = {
    "/format-1.sql",
};

#define LATEST_FORMAT ((gint64)G_N_ELEMENTS(migrations))

void lts_schema_run_script(LtsStore *store, const char *name) {
  g_autoptr(GBytes) script =
      g_resource_lookup_data(lts_schema_get_resource(), name, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  lts_sql_run_script(store, g_bytes_get_data(script, NULL));
}

static gint64 read_format(LtsStore *store, LtsStoreAccess access) {
  gint64 format = lts_sql_run(store, "PRAGMA user_version");
  gint64 application = lts_sql_run(store, "PRAGMA application_id");
  if (application == 0 && format == 0 &&
      !lts_sql_run(store, "SELECT count(*) FROM sqlite_schema")) {
    if (access != LTS_STORE_CREATE)
      lts_sql_fail(store, LTS_ERROR_WORKSPACE,
                   _("%s: this file is empty, not a workspace; record a link "
                     "with “ltoscope record -- COMMAND”"),
                   store->path);
  } else if (application != APPLICATION_ID || format < 1) {
    lts_sql_check(store, SQLITE_NOTADB);
  } else if (format > LATEST_FORMAT) {
    lts_sql_fail(store, LTS_ERROR_WORKSPACE,
                 _("%s: this workspace is from a newer release (format %d, and "
                   "this one reads up to %d); update ltoscope"),
                 store->path, (int)format, (int)LATEST_FORMAT);
  }
  return store->failure ? LATEST_FORMAT : format;
}

static gboolean migrate(LtsStore *store, LtsStoreAccess access, GError **error) {
  /* Deleted runs give their pages back. This counts only before the first table is made. */
  lts_sql_run_script(store, "PRAGMA auto_vacuum = FULL");
  lts_sql_begin(store, LTS_SQL_WRITE);
  /* Another process may have done the work while this one waited for the lock. */
  for (gint64 format = read_format(store, access); format < LATEST_FORMAT; format++)
    lts_schema_run_script(store, migrations[format]);
  lts_schema_run_script(store, "/views.sql");
  g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                           APPLICATION_ID, (int)LATEST_FORMAT);
  lts_sql_run_script(store, stamp);
  return lts_sql_end(store, error);
}

gboolean lts_schema_prepare(LtsStore *store, LtsStoreAccess access, GError **error) {
  lts_sql_begin(store, LTS_SQL_READ);
  gint64 format = read_format(store, access);
  return lts_sql_end(store, error) && (format == LATEST_FORMAT || migrate(store, access, error));
}
