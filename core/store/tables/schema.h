/* The workspace's tables and views, and the way from one format to the next. */
#pragma once

#include "core/store/tables/sql.h"

/* Checks that the file is a workspace, and brings it to today's format. With `may_create`, an
 * empty file becomes one. An older one that cannot be written is left as it is, and can be read. */
gboolean lts_schema_prepare(LtsStore *store, gboolean may_create, GError **error);

/* One of this folder's .sql files, such as "/sweep.sql". */
const char *lts_schema_get_script(const char *name);
