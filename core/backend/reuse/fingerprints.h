/* Fingerprints of definitions, which tell whether an edit to a module reaches its importers.
 *
 * They are taken only when a module has changed, only of what is imported from it, and once for
 * each content.
 */
#pragma once

#include "core/backend/workers/workers.h"
#include "core/summary/module.h"

typedef struct {
  guint64 guid;
  LtsHash exact;
  LtsHash unnumbered; /* With each literal named after what it holds. */
} LtsFingerprint;

/* The MD5 that debug info has of a module's source file, in hexadecimal; zeros if it has none. */
typedef struct {
  char digits[32];
} LtsChecksum;

typedef struct LtsFingerprints LtsFingerprints;

LtsFingerprints *lts_fingerprints_new(LtsCache *cache);
void lts_fingerprints_free(LtsFingerprints *fingerprints);

void lts_fingerprints_want(LtsFingerprints *fingerprints, const LtsBitcode *bitcode, guint64 guid);
/* Has workers take the wanted ones that the cache lacks, and adds their work to `usage`. */
gboolean lts_fingerprints_take(LtsFingerprints *fingerprints, LtsWorkers *workers, LtsUsage *usage,
                               GCancellable *cancellable, GError **error);

/* NULL if it could not be taken. */
const LtsFingerprint *lts_fingerprints_get(LtsFingerprints *fingerprints, const LtsBitcode *bitcode,
                                           guint64 guid);
LtsChecksum lts_fingerprints_get_checksum(LtsFingerprints *fingerprints, const LtsBitcode *bitcode);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsFingerprints, lts_fingerprints_free)
