/* Earlier versions of source files, so that a run can show the source that it was compiled from.
 * They lie in a hidden folder beside the file, under the MD5 that debug info has of them.
 *
 * Embedding the source with -gembed-source would do without this. But an importer's object would
 * then hold all of the file that it imports from, and any edit to that would compile it again.
 */
#pragma once

#include <glib.h>

gboolean lts_version_keep(const char *folder, GBytes *content, GError **error);

/* The version of the file at `path` whose MD5 has these hexadecimal digits. NULL if none is kept.
 */
GBytes *lts_version_recall(const char *path, const char *md5);
