/* The files that a link reads, and how to tell their kinds. */
#pragma once

#include "core/cache/cache.h"

typedef enum {
  LTS_INPUT_BITCODE,
  LTS_INPUT_NATIVE,
  LTS_INPUT_FAT, /* A native object with bitcode inside. */
  LTS_INPUT_ARCHIVE,
  LTS_INPUT_THIN_ARCHIVE,
  LTS_INPUT_SHARED,
  LTS_INPUT_OTHER,    /* Scripts, symbol lists, profiles. */
  LTS_INPUT_INCLUDED, /* Only a backend has opened it, as `.incbin` does. */
} LtsInputKind;

typedef struct {
  char *path; /* As lld names it: absolute, or relative to the recipe's directory. */
  LtsInputKind kind;
  LtsHash content; /* Names the copy in the cache. */
  guint64 size;
} LtsInput;

/* An empty array that frees its LtsInput elements. */
GPtrArray *lts_input_array_new(void);
/* Adds a copy. */
void lts_input_array_add(GPtrArray *inputs, const LtsInput *input);
/* A table from path to LtsInput, which borrows from the array. */
GHashTable *lts_input_array_index(GPtrArray *inputs);

/* The copy in the cache; LTS_ERROR_NOT_FOUND if it is gone. */
GBytes *lts_input_load(const LtsInput *input, LtsCache *cache, GError **error);
/* Reports that the user's own file is not there. */
gboolean lts_input_fail_missing(const char *directory, const char *path, GError **error);

LtsInputKind lts_input_identify(const void *data, gsize size);
/* Narrows a stretch of `data` that is a fat object to its bitcode. Leaves any other as it is. */
void lts_input_narrow_to_bitcode(const guint8 *data, guint64 *offset, guint64 *size);

/* A file's outline: a hash of all in it that lld looks at to resolve symbols. Of bitcode that is
 * the symbol table, which an edit that names nothing new leaves as it is. `content` is the hash of
 * all the bytes, which serves for any file but bitcode and archives. */
LtsHash lts_input_compute_outline(GBytes *bytes, LtsHash content);
