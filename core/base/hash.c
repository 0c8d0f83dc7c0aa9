#include "core/base/hash.h"

#include <string.h>
#include <xxhash.h>

static LtsHash from_xxh(XXH128_hash_t hash) {
  return (LtsHash){.high = hash.high64, .low = hash.low64};
}

LtsHash lts_hash_data(const void *data, gsize size) {
  return from_xxh(XXH3_128bits(data, size));
}

LtsHash lts_hash_bytes(GBytes *bytes) {
  return lts_hash_data(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

LtsHashText lts_hash_format(LtsHash hash) {
  LtsHashText result;
  g_snprintf(result.text, sizeof result.text, "%016lx%016lx", hash.high, hash.low);
  return result;
}

guint lts_hash_table_hash(gconstpointer hash) {
  return (guint)((const LtsHash *)hash)->low;
}

gboolean lts_hash_table_equal(gconstpointer a, gconstpointer b) {
  return lts_hash_equal(*(const LtsHash *)a, *(const LtsHash *)b);
}

LtsHasher *lts_hasher_new(const char *purpose) {
  LtsHasher *hasher = XXH3_createState();
  XXH3_128bits_reset(hasher);
  lts_hasher_add_text(hasher, purpose);
  return hasher;
}

void lts_hasher_add_number(LtsHasher *hasher, guint64 number) {
  XXH3_128bits_update(hasher, &number, sizeof number);
}

void lts_hasher_add_data(LtsHasher *hasher, const void *data, gsize size) {
  lts_hasher_add_number(hasher, size);
  XXH3_128bits_update(hasher, data, size);
}

void lts_hasher_add_text(LtsHasher *hasher, const char *text) {
  lts_hasher_add_data(hasher, text, text ? strlen(text) + 1 : 0);
}

void lts_hasher_add_hash(LtsHasher *hasher, LtsHash hash) {
  XXH3_128bits_update(hasher, &hash, sizeof hash);
}

LtsHash lts_hasher_finish(LtsHasher *hasher) {
  LtsHash hash = from_xxh(XXH3_128bits_digest(hasher));
  XXH3_freeState(hasher);
  return hash;
}
