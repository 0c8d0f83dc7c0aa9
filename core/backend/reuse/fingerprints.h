/* Fingerprints of definitions, which tell whether an edit to a module reaches its importers.
 *
 * They are taken only when a module has changed, only of what is imported from it, and once for
 * each content.
 */
#pragma once

#include "core/backend/workers/workers.h"

/* What is known of one version of one module. */
typedef struct {
  LtsHash common; /* These two are as in LtsFingerprintAnswer. */
  LtsChecksum checksum;
  GArray *taken; /* LtsFingerprint, by GUID. */
} LtsModulePrints;

/* NULL if it could not be taken. */
const LtsFingerprint *lts_module_prints_find(const LtsModulePrints *prints, guint64 guid);

typedef struct LtsFingerprints LtsFingerprints;

LtsFingerprints *lts_fingerprints_new(LtsCache *cache);
void lts_fingerprints_free(LtsFingerprints *fingerprints);

void lts_fingerprints_want(LtsFingerprints *fingerprints, const LtsBitcode *bitcode, guint64 guid);

/* Has workers take the wanted ones that the cache lacks, and adds their work to `usage`. */
gboolean lts_fingerprints_take(LtsFingerprints *fingerprints, LtsWorkers *workers, LtsUsage *usage,
                               GCancellable *cancellable, GError **error);

const LtsModulePrints *lts_fingerprints_get(LtsFingerprints *fingerprints,
                                            const LtsBitcode *bitcode);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsFingerprints, lts_fingerprints_free)
