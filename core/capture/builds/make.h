/* The links of a build with GNU Make 4.3 or later, whose programs are up to date. */
#pragma once

#include "core/capture/record/watch.h"

/* `make` is the command that builds them. */
gboolean lts_make_find_links(LtsLinkSearch *search, const LtsUserCommand *make, GError **error);
