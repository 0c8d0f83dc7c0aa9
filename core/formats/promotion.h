/* A static that another module needs is promoted to a global, under the name `NAME.llvm.N`. The
 * digits N come from the hash of the static's module. */
#pragma once

#include <glib.h>
#include <string.h>

/* What stands between the name and the digits: as text, and in a regular expression. */
#define LTS_PROMOTION ".llvm."
#define LTS_PROMOTION_PATTERN "\\Q" LTS_PROMOTION "\\E"

static inline char *lts_name_dup_promoted(const char *name, guint64 digits) {
  return g_strdup_printf("%s" LTS_PROMOTION "%" G_GUINT64_FORMAT, name, digits);
}

typedef struct {
  int stem_length; /* Of the name before the promotion. */
  guint64 digits;
  const char *rest; /* LLVM names a clone or a piece of a global by adding to its name. */
} LtsPromotion;

/* Finds the last `.llvm.N` in a name. */
static inline gboolean lts_name_find_promotion(const char *name, LtsPromotion *promotion) {
  const char *start = g_strrstr(name, LTS_PROMOTION);
  if (!start || !g_ascii_isdigit(start[strlen(LTS_PROMOTION)]))
    return FALSE;
  char *rest;
  guint64 digits = g_ascii_strtoull(start + strlen(LTS_PROMOTION), &rest, 10);
  *promotion = (LtsPromotion){(int)(start - name), digits, rest};
  return TRUE;
}
