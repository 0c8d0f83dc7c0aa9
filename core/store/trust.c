/* Whose commands a workspace holds. */
#include "core/base/i18n.h"
#include "core/store/store.h"
#include "core/store/tables/sql.h"

const LtsConsent *lts_store_check_trust(LtsStore *store, gboolean grant, GError **error) {
  g_autofree char *owner = lts_consent_dup_own_name();
  lts_sql_begin(store, grant ? LTS_SQL_WRITE : LTS_SQL_READ);
  if (grant)
    lts_sql_run(store, "UPDATE recipes SET owner = ?1 WHERE owner IS NOT ?1", lts_sql_text(owner));
  else if (lts_sql_run(store, "SELECT count(*) FROM recipes WHERE owner IS NOT ?",
                       lts_sql_text(owner)))
    lts_sql_fail(store, LTS_ERROR_UNTRUSTED,
                 _("%s was recorded by another user or on another machine, and "
                   "its link can run any code; pass --trust if you trust it"),
                 store->path);
  return lts_sql_end(store, error) ? lts_consent_get(owner) : NULL;
}
