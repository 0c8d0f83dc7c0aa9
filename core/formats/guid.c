#include "core/formats/guid.h"

#include <md5.h>
#include <string.h>

static void add_text(MD5_CTX *md5, const char *text) {
  MD5Update(md5, (const guint8 *)text, strlen(text));
}

/* Not GChecksum: it allocates twice for each digest, and there is one for every name. */
guint64 lts_guid_compute(const char *name, const char *source_file) {
  MD5_CTX md5;
  MD5Init(&md5);
  if (source_file) {
    add_text(&md5, *source_file ? source_file : "<unknown>");
    add_text(&md5, ";");
  }
  add_text(&md5, name);
  guint8 digest[MD5_DIGEST_LENGTH];
  MD5Final(digest, &md5);
  guint64 guid;
  memcpy(&guid, digest, sizeof guid);
  return guid;
}
