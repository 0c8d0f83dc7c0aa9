#include "core/store/function-bytes.h"

#include "core/backend/workers/code-facts.h"
#include "core/store/tables/sql.h"

#define SHARE "(SELECT outcome FROM module_rows WHERE run = ?1 AND position = ?2)"
#define NAME "(SELECT id FROM names WHERE name = ?3)"

gboolean lts_store_load_own_bytes(LtsStore *store, const LtsRun *run, LtsDefId def, guint64 *bytes,
                                  GError **error) {
  static const char select[] = "SELECT sum(bytes) FROM emitted_rows WHERE share = " SHARE
                               " AND name = " NAME " AND guid = ?4";
  const LtsIndex *index = run->link->index;
  const LtsSymbol *symbol = &index->symbols[index->defs[def].symbol];
  lts_sql_begin(store, LTS_SQL_READ);
  *bytes = (guint64)lts_sql_run(store, select, run->info->row,
                                run->backends[index->defs[def].module].leader, symbol->name,
                                (gint64)symbol->guid);
  return lts_sql_end(store, error);
}

gboolean lts_store_load_inlined_bytes(LtsStore *store, const LtsRun *run, LtsDefId caller,
                                      LtsDefId callee, guint64 *bytes, gboolean *is_estimate,
                                      GError **error) {
  static const char select[] =
      "SELECT sum(t.bytes) FROM tree_rows t CROSS JOIN tree_rows f"
      " ON f.share = t.share AND f.function = t.function AND f.position = t.root"
      " WHERE t.share = " SHARE " AND t.function = " NAME
      " AND t.guid = ?5 AND t.depth > 0 AND t.at_link AND f.guid = ?4";
  const LtsIndex *index = run->link->index;
  const LtsSymbol *symbol = &index->symbols[index->defs[caller].symbol];
  lts_sql_begin(store, LTS_SQL_READ);
  *bytes = (guint64)lts_sql_run(store, select, run->info->row,
                                run->backends[index->defs[caller].module].leader, symbol->name,
                                (gint64)symbol->guid, (gint64)lts_index_get_guid(index, callee));
  *is_estimate =
      *bytes > 0 &&
      lts_sql_run(store, "SELECT method FROM tree_methods WHERE share = " SHARE, run->info->row,
                  run->backends[index->defs[caller].module].leader) >= LTS_TREES_SCALED;
  return lts_sql_end(store, error);
}
