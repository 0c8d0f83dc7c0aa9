#include "core/store/tables/shares.h"

#include "core/summary/summary.h"

static int get_version(LtsShareKind kind) {
  return kind == LTS_SHARE_SUMMARY ? LTS_SUMMARY_REVISION : 0;
}

gint64 lts_share_find(LtsStore *store, LtsShareKind kind, LtsHash hash) {
  return lts_sql_run(store, "SELECT id FROM shares WHERE hash = ? AND kind = ? AND version = ?",
                     &hash, kind, get_version(kind));
}

gboolean lts_share_claim(LtsStore *store, LtsShareKind kind, LtsHash hash, GBytes *blob,
                         gint64 *id) {
  *id = lts_share_find(store, kind, hash);
  if (*id)
    return FALSE;
  *id = lts_sql_run(store, "INSERT INTO shares VALUES (NULL, ?, ?, ?) RETURNING id", &hash, kind,
                    get_version(kind));
  if (blob)
    lts_sql_run(store, "INSERT INTO blobs VALUES (?, ?)", *id, blob);
  return *id != 0;
}

gint64 lts_share_add_blob(LtsStore *store, LtsShareKind kind, GBytes *bytes) {
  gint64 share;
  lts_share_claim(store, kind, lts_hash_bytes(bytes), bytes, &share);
  return share;
}
