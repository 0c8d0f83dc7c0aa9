/* The links of a build that has nothing to do. Each build system has to be asked in its own way. */
#pragma once

#include "core/capture/record/watch.h"

/* Finds none, and is no error, for a kind of build that it does not know. */
gboolean lts_idle_find_links(LtsHunt *hunt, GError **error);
