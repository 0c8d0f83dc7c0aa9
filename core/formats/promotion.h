/* A static that another module needs is promoted to a global, under the name `NAME.llvm.N`. */
#pragma once

#include <glib.h>

/* What stands between the name and the number: as text, and in a regular expression. */
#define LTS_PROMOTION ".llvm."
#define LTS_PROMOTION_PATTERN "\\Q" LTS_PROMOTION "\\E"

/* `identity` is that of the static's module. */
static inline char *lts_name_dup_promoted(const char *name, guint64 identity) {
  return g_strdup_printf("%s" LTS_PROMOTION "%" G_GUINT64_FORMAT, name, identity);
}
