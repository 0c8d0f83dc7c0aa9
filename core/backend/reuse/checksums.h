/* Brings the source checksums in a finished object up to date.
 *
 * DWARF 5 keeps the MD5 of each source file in the line table, so under -g any edit to a file
 * changes all its importers. When nothing else has changed, those sixteen bytes are all.
 */
#pragma once

#include "core/backend/plan/unit.h"
#include "core/backend/reuse/fingerprints.h"

typedef struct {
  LtsModuleId module; /* The one that was edited. */
  LtsChecksum before;
  LtsChecksum after;
} LtsChecksumChange;

typedef struct LtsChecksumPatcher LtsChecksumPatcher;

LtsChecksumPatcher *lts_checksum_patcher_new(LtsCache *cache);
void lts_checksum_patcher_free(LtsChecksumPatcher *patcher);

/* Returns the object that compiling `unit` would give now, or NULL if that is not certain.
 * `changes` is of LtsChecksumChange. */
GBytes *lts_checksum_patcher_apply(LtsChecksumPatcher *patcher, const LtsUnit *unit, GBytes *object,
                                   const GArray *changes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsChecksumPatcher, lts_checksum_patcher_free)
