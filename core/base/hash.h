/* Content hashes: XXH3, 128 bits. They name snapshots, cache entries and shared rows. */
#pragma once

#include <glib.h>

typedef struct {
  guint64 high;
  guint64 low;
} LtsHash;

typedef struct {
  char text[33];
} LtsHashText;

LtsHash lts_hash_data(const void *data, gsize size);
LtsHash lts_hash_bytes(GBytes *bytes);
LtsHashText lts_hash_format(LtsHash hash);

static inline gboolean lts_hash_equal(LtsHash a, LtsHash b) {
  return a.high == b.high && a.low == b.low;
}

/* For a GHashTable whose keys point to an LtsHash. */
guint lts_hash_table_hash(gconstpointer hash);
gboolean lts_hash_table_equal(gconstpointer a, gconstpointer b);

/* Hashes a sequence of fields. Each field is framed, so ("ab", "c") differs from ("a", "bc"). */
typedef struct XXH3_state_s LtsHasher;

/* `purpose` keeps keys of different kinds apart. */
LtsHasher *lts_hasher_new(const char *purpose);
void lts_hasher_add_data(LtsHasher *hasher, const void *data, gsize size);
void lts_hasher_add_text(LtsHasher *hasher, const char *text); /* NULL differs from "". */
void lts_hasher_add_number(LtsHasher *hasher, guint64 number);
void lts_hasher_add_hash(LtsHasher *hasher, LtsHash hash);
LtsHash lts_hasher_finish(LtsHasher *hasher); /* Frees the hasher. */
