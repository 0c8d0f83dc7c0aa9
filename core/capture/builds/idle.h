/* The links of a build that has nothing to do. Each build system has to be asked in its own way. */
#pragma once

#include "core/capture/record/watch.h"

/* Asks each build tool that the search has seen at work, with the words, the directory and the
 * environment that it had. */
gboolean lts_idle_find_links(LtsLinkSearch *search, GError **error);
