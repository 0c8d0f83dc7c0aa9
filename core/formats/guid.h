/* GUIDs: how summaries name a global, the same in every module. */
#pragma once

#include <glib.h>

/* `source_file` is that of the module for a local, and NULL for any other linkage. */
guint64 lts_guid_compute(const char *name, const char *source_file);
