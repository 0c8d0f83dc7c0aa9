/* A run's native objects, one for each backend, in a folder. */
#pragma once

#include "core/store/run.h"

/* `src/libgit.a(strbuf.o)` as the 7th of 300 modules is `007-strbuf.o`: the number keeps namesakes
 * apart, and makes the files sort in link order. NULL for a module without an object of its own. */
char *lts_objects_dup_name(const LtsRun *run, LtsModuleId module);

/* Replaces the objects of an earlier export. It refuses a folder with any other file that is named
 * like one, since that would either be lost or be taken for part of the run. */
gboolean lts_objects_export(const LtsRun *run, const char *path, GStrv inputs, GError **error);
