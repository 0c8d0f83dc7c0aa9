/* How two listings of IR or assembly differ. */
#pragma once

#include <glib.h>

/* A guint array of the lines of `text`, counted from 0, that `other` has no counterpart of. Order
 * does not count, and neither do the numbers of values, labels and metadata, which any change
 * shifts. */
GArray *lts_lines_find_own(const char *text, const char *other);
