/* A unit's history in the cache.
 *
 * A unit's key covers everything but what edits to its sources change: the content of its
 * imports, the numbers of their literals and the order of their variables.
 * Under that key the cache has the last few *variants*: a product, and what it was made from.
 */
#pragma once

#include "core/backend/plan/unit.h"

/* Files in the cache, as in LtsBackendResult. */
typedef struct {
  LtsHash object;
  LtsHash outcome;
  LtsHash dwarf;
  LtsHash rivals; /* See rivals.h. Zero if there are none. */
} LtsProduct;

typedef struct {
  LtsProduct product;
  LtsHash variable_order;
  LtsBitcode sources[]; /* Then the GUID of each imported literal. */
} LtsVariant;

/* A module that one of the unit's plans imports from. */
typedef struct {
  LtsModuleId module;
  guint32 n_defs;
  const LtsDefId *defs;
  guint32 first_literal; /* Among the unit's. */
} LtsHistorySource;

typedef struct {
  const LtsUnit *unit;
  const LtsIndex *index;
  GArray *sources; /* LtsHistorySource, of all the unit's plans. */
  guint n_variants;

  /* Private. */
  GBytes *note;
  gsize variant_size;
} LtsHistory;

LtsHistory *lts_history_load(const LtsUnit *unit, LtsCache *cache);
void lts_history_free(LtsHistory *history);

/* The one that served last is first. */
const LtsVariant *lts_history_get_variant(const LtsHistory *history, guint position);
/* The bitcode that the source at that position has now. */
const LtsBitcode *lts_history_get_current(const LtsHistory *history, guint source);
gboolean lts_history_is_edited(const LtsHistory *history, const LtsVariant *variant, guint source);
gboolean lts_history_is_current(const LtsHistory *history, const LtsVariant *variant);
/* As a variant of the current sources has it. */
LtsHash lts_history_digest_variable_order(const LtsHistory *history);
/* The GUID that each import from that source had in the variant. */
guint64 *lts_history_dup_guids(const LtsHistory *history, const LtsVariant *variant, guint source);

/* Stores a variant of the current sources first, in place of `replaced` if that is not NULL. */
gboolean lts_history_save(const LtsHistory *history, const LtsProduct *product,
                          const LtsVariant *replaced, LtsCache *cache, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsHistory, lts_history_free)
