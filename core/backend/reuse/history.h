/* A unit's history in the cache.
 *
 * A unit's key covers everything but what can change without its own bitcode or plan: the content
 * of its imports, the names of their statics, the order of their variables, the files that it
 * opens, the inline thresholds, and the rules about single calls. Under that key the cache has the
 * last few *variants*: a product, and what it was made from.
 */
#pragma once

#include "core/backend/plan/plan.h"
#include "core/backend/plan/unit.h"
#include "core/backend/workers/requests.h"

/* All that a backend gave. */
typedef struct {
  LtsHash object; /* Files in the cache, as in LtsBackendResult. */
  LtsHash outcome;
  LtsHash dwarf;
  const char *messages; /* What LLVM printed. */
  guint32 n_warnings;
  GArray *reads; /* These two are as in LtsCompileAnswer. */
  GArray *orderings;
  LtsThresholds thresholds; /* Those that it was made under. */
  LtsStanding standing;
  const char *const *calls; /* The rules that it was made under, as its unit had them. */
} LtsProduct;

typedef struct {
  LtsBitcode bitcode;
  guint64 digits;
} LtsSourceVersion;

typedef struct {
  LtsProduct product;
  LtsHash variable_order;
  LtsHash module_names; /* Messages have them. Zero if there are no messages. */
  GArray *sources;      /* LtsSourceVersion */
  GArray *literals;     /* The GUID of each imported literal. */
} LtsVariant;

/* A module that one of the unit's plans imports from. */
typedef struct {
  LtsModuleId module;
  LtsSourceVersion now;
  guint32 n_defs;
  const LtsDefId *defs;
  guint32 first_literal; /* Among the unit's. */
} LtsHistorySource;

typedef struct {
  const LtsUnit *unit;
  const LtsIndex *index;
  GArray *sources;  /* LtsHistorySource, of all the unit's plans. */
  GArray *variants; /* LtsVariant. The one that served last is first. */
  /* Private. */
  gpointer note;
  LtsCache *cache;
  gint8 *rules_stand; /* For each variant: 1, -1, or 0 until it is asked. */
} LtsHistory;

LtsHistory *lts_history_load(const LtsUnit *unit, LtsCache *cache);
void lts_history_free(LtsHistory *history);

static inline const LtsHistorySource *lts_history_get_source(const LtsHistory *history,
                                                             guint source) {
  return &g_array_index(history->sources, LtsHistorySource, source);
}

static inline const LtsSourceVersion *lts_variant_get_source(const LtsVariant *variant,
                                                             guint source) {
  return &g_array_index(variant->sources, LtsSourceVersion, source);
}

gboolean lts_history_is_edited(const LtsHistory *history, const LtsVariant *variant, guint source);
gboolean lts_history_is_current(const LtsHistory *history, const LtsVariant *variant);

/* Whether its inline decisions are those that the unit's thresholds and rules would give. */
gboolean lts_history_stands(const LtsHistory *history, const LtsVariant *variant);

/* As a variant that was made now would have them. */
LtsHash lts_history_digest_variable_order(const LtsHistory *history);
LtsHash lts_history_digest_module_names(const LtsHistory *history, const LtsProduct *product);

/* The GUID that each import from that source had in the variant. */
guint64 *lts_history_dup_guids(const LtsHistory *history, const LtsVariant *variant, guint source);

/* Stores a variant of the current sources first, in place of `replaced` if that is not NULL. */
gboolean lts_history_save(const LtsHistory *history, const LtsProduct *product,
                          const LtsVariant *replaced, LtsCache *cache, GError **error);
/* Makes the variant the first, as it is. */
gboolean lts_history_put_first(const LtsHistory *history, const LtsVariant *variant,
                               LtsCache *cache, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsHistory, lts_history_free)
