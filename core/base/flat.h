/* Arrays with an entry for each symbol, definition or edge of a link. */
#pragma once

#include <glib.h>

/* As g_new0(). A pass jumps about in such an array, so it is kept in huge pages where the system
 * has them. Pages that are never touched cost nothing. */
#define lts_flat_new0(type, count) ((type *)lts_flat_allocate(count, sizeof(type)))

gpointer lts_flat_allocate(gsize count, gsize size);
