/* A parcel: a folder with some jobs and just the files that they need, for another machine. Its
 * file `requests` is what a worker in that folder reads from standard input. */
#pragma once

#include "core/cache/cache.h"

#define LTS_PARCEL_REQUESTS "requests"

/* Makes the folder `name` in `depot`, which also keeps the modules that parcels share. `jobs` is of
 * encoded requests to compile. */
gboolean lts_parcel_pack(const char *depot, const char *name, GPtrArray *jobs, GError **error);
