/* The functions of a table in the order of one of their figures. */
#pragma once

#include "core/analysis/sizes/functions.h"

typedef enum {
  LTS_KEY_NAME,
  LTS_KEY_BYTES,
  LTS_KEY_CHANGE,
  LTS_KEY_OWN_BYTES,
  LTS_KEY_INLINED_BYTES,
  LTS_KEY_IMPORTERS,
  LTS_KEY_COPIES,
  LTS_KEY_COPY_BYTES,
  LTS_KEY_NET_BYTES,
  LTS_KEY_CALLERS,
  LTS_KEY_STACK,
  LTS_KEY_HOTNESS,
  LTS_KEY_MODULE,
  LTS_N_FUNCTION_KEYS,
} LtsFunctionKey;

/* What a look calls them. */
extern const char *const lts_function_key_names[LTS_N_FUNCTION_KEYS];

typedef struct {
  const LtsFunctionTable *table;
  const GArray *changes; /* From lts_function_table_compare(). Optional. */
  const char *filter;    /* Optional. */
  LtsFunctionKey key;
  gboolean descending;
  gboolean counts_early; /* Copies are also those that the compiler made before the link. */
} LtsRanking;

/* The positions of the functions that have code, callers, copies, importers or a change. */
GArray *lts_ranking_list(const LtsRanking *ranking);
/* The first few by a figure that is not 0, whatever its sign. The ranking is descending. */
GArray *lts_ranking_list_largest(const LtsRanking *ranking, guint limit);
/* 0 for a key that is text. */
gint64 lts_ranking_get_figure(const LtsRanking *ranking, guint position, LtsFunctionKey key);
gboolean lts_ranking_is_estimate(const LtsRanking *ranking, guint position, LtsFunctionKey key);
/* Its label or, if only its full name has the filter, that. NULL if neither they nor its module
 * have it. */
char *lts_ranking_dup_label(const LtsRanking *ranking, guint position);
