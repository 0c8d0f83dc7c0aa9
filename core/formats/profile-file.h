/* An instrumentation profile, as llvm-profdata shows it. */
#pragma once

#include "core/base/error.h"

#define LTS_MAX_PROFILE_BYTES G_GINT64_CONSTANT(2000000000)

/* One name's counters. A name that was seen with several hashes has them all. */
typedef struct {
  guint64 sum;
  guint64 largest;
} LtsProfileRecord;

typedef struct {
  gboolean ir_level;
  /* Together these two tell a profile from another, and a module records them. */
  guint64 total_count;
  guint64 n_functions;
  guint64 hot_count; /* From this count on, LLVM takes a block for hot. */
  /* From a name to its LtsProfileRecord. A static's name is `FILE:NAME` or `FILE;NAME`. */
  GHashTable *records;
} LtsProfileFile;

LtsProfileFile *lts_profile_file_read(const char *path, GCancellable *cancellable, GError **error);
void lts_profile_file_free(LtsProfileFile *file);
/* Sets the error for a profile that no module was compiled with, and returns FALSE. */
gboolean lts_profile_file_fail_unused(const LtsProfileFile *file, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsProfileFile, lts_profile_file_free)
