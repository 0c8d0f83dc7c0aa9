/* The links of a Ninja build folder, found without building anything. */
#pragma once

#include "core/capture/record/watch.h"

gboolean lts_ninja_find_links(LtsHunt *hunt, const char *folder, GError **error);
