#include "core/base/hash.h"

#include <string.h>
#include <xxhash.h>

struct LtsHasher {
  XXH3_state_t *state;
};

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
  static const char digits[] = "0123456789abcdef";
  LtsHashText result = {0};
  for (int i = 0; i < 16; i++) {
    result.text[i] = digits[(hash.high >> (60 - 4 * i)) & 15];
    result.text[16 + i] = digits[(hash.low >> (60 - 4 * i)) & 15];
  }
  return result;
}

guint lts_hash_table_hash(gconstpointer hash) {
  return (guint)((const LtsHash *)hash)->low;
}

gboolean lts_hash_table_equal(gconstpointer a, gconstpointer b) {
  return lts_hash_equal(*(const LtsHash *)a, *(const LtsHash *)b);
}

LtsHasher *lts_hasher_new(const char *purpose) {
  LtsHasher *hasher = g_new(LtsHasher, 1);
  hasher->state = XXH3_createState();
  XXH3_128bits_reset(hasher->state);
  lts_hasher_add_text(hasher, purpose);
  return hasher;
}

void lts_hasher_add_number(LtsHasher *hasher, guint64 number) {
  XXH3_128bits_update(hasher->state, &number, sizeof number);
}

void lts_hasher_add_data(LtsHasher *hasher, const void *data, gsize size) {
  lts_hasher_add_number(hasher, size);
  XXH3_128bits_update(hasher->state, data, size);
}

void lts_hasher_add_text(LtsHasher *hasher, const char *text) {
  lts_hasher_add_data(hasher, text, text ? strlen(text) + 1 : 0);
}

void lts_hasher_add_hash(LtsHasher *hasher, LtsHash hash) {
  XXH3_128bits_update(hasher->state, &hash, sizeof hash);
}

LtsHash lts_hasher_finish(LtsHasher *hasher) {
  LtsHash hash = from_xxh(XXH3_128bits_digest(hasher->state));
  XXH3_freeState(hasher->state);
  g_free(hasher);
  return hash;
}
