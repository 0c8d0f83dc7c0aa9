/* Sessions of `tune`, as far as the window shows them again. */
#pragma once

#include "core/store/store.h"

/* All zero if there is no session. Any of these runs may have been deleted since. */
typedef struct {
  gint64 session; /* That of its trials. */
  gint64 start;
  gint64 chosen; /* The recommended run, or `start`. */
  gint64 last;   /* The workspace's latest when the session ended. */
} LtsTuningRow;

/* It sets `last` itself. `record` is for core/tune/saved.c to read. */
gboolean lts_store_save_tuning(LtsStore *store, LtsTuningRow row, const char *record,
                               GError **error);
/* The latest that covers the store's link. */
LtsTuningRow lts_store_find_tuning(LtsStore *store);
/* `is_own` is set if this user ran it on this machine. Trusting a workspace does not change that.
 */
char *lts_store_load_tuning(LtsStore *store, gint64 session, gboolean *is_own, GError **error);
