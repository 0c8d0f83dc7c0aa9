#include "core/summary/guid.h"

#include <string.h>

guint64 lts_guid_compute(const char *name, const char *source_file) {
  g_autoptr(GChecksum) md5 = g_checksum_new(G_CHECKSUM_MD5);
  if (source_file) {
    g_checksum_update(md5, (const guchar *)(*source_file ? source_file : "<unknown>"), -1);
    g_checksum_update(md5, (const guchar *)";", 1);
  }
  g_checksum_update(md5, (const guchar *)name, -1);
  guint8 digest[16];
  gsize size = sizeof digest;
  g_checksum_get_digest(md5, digest, &size);
  guint64 guid;
  memcpy(&guid, digest, sizeof guid);
  return guid;
}
