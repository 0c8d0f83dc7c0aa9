#include "core/store/tables/shares.h"

#include "core/summary/summary.h"

static LtsSqlValue get_version(LtsShareKind kind) {
  return lts_sql_int(kind == LTS_SHARE_SUMMARY ? LTS_SUMMARY_REVISION : 0);
}

gint64 lts_share_find(LtsStore *store, LtsShareKind kind, LtsHash hash) {
  return lts_sql_run(store, "SELECT id FROM shares WHERE hash = ? AND kind = ? AND version = ?",
                     lts_sql_hash(&hash), lts_sql_int(kind), get_version(kind));
}

gboolean lts_share_claim(LtsStore *store, LtsShareKind kind, LtsHash hash, gint64 *id) {
  *id = lts_share_find(store, kind, hash);
  if (*id)
    return FALSE;
  *id = lts_sql_insert(store, "INSERT INTO shares (hash, kind, version) VALUES (?, ?, ?)",
                       lts_sql_hash(&hash), lts_sql_int(kind), get_version(kind));
  return *id != 0;
}

void lts_share_write_blob(LtsStore *store, gint64 share, GBytes *bytes) {
  lts_sql_run(store, "INSERT INTO blobs VALUES (?, ?)", lts_sql_int(share), lts_sql_bytes(bytes));
}

gint64 lts_share_add_blob(LtsStore *store, LtsShareKind kind, GBytes *bytes) {
  gint64 share;
  if (lts_share_claim(store, kind, lts_hash_bytes(bytes), &share))
    lts_share_write_blob(store, share, bytes);
  return share;
}
