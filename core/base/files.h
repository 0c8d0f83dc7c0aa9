/* Files as bytes. */
#pragma once

#include <glib.h>

/* The whole file, mapped for reading. The mapping lasts as long as the bytes do. */
GBytes *lts_file_map(const char *path, GError **error);
