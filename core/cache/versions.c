#include "core/cache/versions.h"

static LtsHash make_key(const char *checksum) {
  LtsHasher *hasher = lts_hasher_new("source file");
  lts_hasher_add_text(hasher, checksum);
  return lts_hasher_finish(hasher);
}

GBytes *lts_version_recall(LtsCache *cache, const char *checksum) {
  return lts_cache_load_note(cache, make_key(checksum));
}

void lts_version_keep(LtsCache *cache, const char *checksum, GBytes *content) {
  g_autoptr(GBytes) kept = lts_version_recall(cache, checksum);
  if (!kept)
    lts_cache_save_note(cache, make_key(checksum), content, NULL);
}
